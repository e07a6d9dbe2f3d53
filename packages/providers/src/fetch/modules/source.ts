import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { asGitSource, isLoopback, parseHttp, splitOnce, type GitSource, type HttpSource } from "../source";

export type ArchiveFormat = "zip" | "tar" | "tar.gz";

export interface WebSource extends HttpSource {
  /** The module's folder inside the package. */
  readonly path: string;
  /** Undefined for a page that says where the module is. */
  readonly format: ArchiveFormat | undefined;
}

export type PackageSource = GitSource | WebSource;

const FORMATS = new Map<string, ArchiveFormat>([
  ["zip", "zip"],
  ["tar", "tar"],
  ["tar.gz", "tar.gz"],
  ["tgz", "tar.gz"],
]);
const EXTENSION = /\.(zip|tar(?:\.(?:gz|bz2|xz|zst))?|tgz|tbz2|txz|tzst)$/;

/** Any source but a registry's address. A ValueError never repeats the text, which may hold credentials. */
export function parsePackageSource(text: string): PackageSource {
  if (/\p{Cc}/u.test(text)) throw new ValueError("its source has a control character");
  const git = asGitSource(text);
  if (git?.url.startsWith(".") === true) throw new ValueError("a git repository's path must be absolute");
  if (git?.checksum !== undefined) throw new ValueError("?checksum= is for an archive, not for a git repository");
  if (git !== undefined) return git;
  const [address, query] = splitOnce(text.replace(/^https?::/, ""), "?", 0);
  const [scheme] = /^https?:\/\//i.exec(address) ?? [];
  if (scheme === undefined) throw new ValueError("only registries, git and archives over HTTPS are supported");
  const [location, path] = splitOnce(address, "//", scheme.length);
  const rest = query.split("&").filter((pair) => !pair.startsWith("archive="));
  const source = parseHttp(`${location}?${rest.join("&")}`);
  const name = new URLSearchParams(query).get("archive") ?? EXTENSION.exec(new URL(source.url).pathname)?.[1];
  const format = FORMATS.get(name ?? "");
  if (name !== undefined && name !== "false" && format === undefined)
    throw new ValueError("only zip, tar and tar.gz archives are supported");
  return { ...source, path, format };
}

/** Whether what the source names is not meant to change: a commit, a tag such as v1.2.3, or a checksum. */
export function isPinned(source: PackageSource): boolean {
  if (source.kind === "http") return source.checksum !== undefined;
  return /^([\da-f]{40}|[\da-f]{64}|(refs\/)?(tags\/)?v?\d+\.\d+\.\d+)$/.test(source.ref);
}

/** The same for every folder of one package. It leaves out a user name and password, so that it outlives a token. */
export function identityOf(source: PackageSource): string {
  const address = source.url.replace(/^(https?:\/\/)[^/]*@/i, "$1");
  return JSON.stringify(source.kind === "git" ? [address, source.ref] : [address, source.format, source.checksum]);
}

/** The source that a server at `from` points to. A server elsewhere may not point into this machine's files. */
export function referredSource(location: string, from: URL): string {
  const text = /^\.{0,2}\//.test(location) ? new URL(location, from).href : location;
  if (isOnDisk(parsePackageSource(text)) && !isLoopback(from))
    throw new ValueError(`${from.host} points to a repository on this machine`);
  return text;
}

export function isOnDisk({ url }: PackageSource): boolean {
  return /^(\/|file:|[a-z]:[\\/])/i.test(url);
}

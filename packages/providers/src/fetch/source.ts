import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { parseChecksum, type Checksum } from "./checksum";

export type LibrarySource = { readonly kind: "local"; readonly path: string } | RemoteSource;

export type RemoteSource = HttpSource | GitSource;

interface Remote {
  /** May hold credentials: never show it. */
  readonly url: string;
  /** The address without credentials or query, for messages. */
  readonly label: string;
  readonly checksum: Checksum | undefined;
}

export interface HttpSource extends Remote {
  readonly kind: "http";
}

export interface GitSource extends Remote {
  readonly kind: "git";
  /** A file or a folder in the repository; empty for its top. */
  readonly path: string;
  readonly ref: string;
}

const SCHEME = /^[a-z][a-z\d+.-]+:\/\//i;
/** `git@host:path`. Neither name may start with a dash, which ssh would take for an option. */
const SCP_ADDRESS = /^\w[\w.-]*@\w[\w.-]*:(?![-:])/;
const HOSTED_REPOSITORY = /^((?:github\.com|gitlab\.com|bitbucket\.org)\/[^/?]+\/[^/?]+)(?:\/+([^?]*))?(\?.*)?$/;
/** No leading dash or plus, no colon and no star: git would read an option or a refspec. */
const REF = /^[\p{L}\p{N}_][\p{L}\p{N}_./@+-]*$/u;

/** Reads the forms of go-getter's addresses that name a file, HTTP or git. A ValueError never repeats the text. */
export function parseSource(text: string): LibrarySource {
  if (text === "") throw new ValueError("A library's source is empty. Give a path or an address.");
  if (/\p{Cc}/u.test(text)) throw new ValueError("A library's source has a line break or another control character.");
  const git = asGitSource(text);
  if (git !== undefined) return git;
  if (/^https?:\/\//i.test(text)) return parseHttp(text);
  if (/^file:\/\//i.test(text)) return { kind: "local", path: pathOfFileUrl(text) };
  if (SCHEME.test(text) || /^\w+::/.test(text)) {
    throw new ValueError("A library's source is of a kind that tfwalk lacks. Use a path, file://, https:// or git::.");
  }
  return { kind: "local", path: text };
}

/** Undefined where the text does not name a git repository. */
export function asGitSource(text: string): GitSource | undefined {
  const address = text.replace(/^git::/, "");
  const [, repository, path = "", query = ""] = HOSTED_REPOSITORY.exec(address) ?? [];
  if (repository !== undefined) return parseGit(`https://${repository}//${path}${query}`);
  return address !== text || SCP_ADDRESS.test(text) ? parseGit(address) : undefined;
}

/** Not a URL in the strict sense: `file://${path.module}/lib.js` gives a relative path where a host would be. */
function pathOfFileUrl(text: string): string {
  const path = text.replace(/^file:\/\/(localhost(?=\/))?(\/(?=[a-z]:))?/i, "");
  return path.replace(/(%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll("%", ""), "hex").toString());
}

export function parseHttp(text: string): HttpSource {
  const url = parseUrl(text);
  const checksum = parseChecksum(url.searchParams.get("checksum"));
  // Not through searchParams, which would encode the rest anew and so break a signed address.
  url.search = url.search
    .slice(1)
    .split("&")
    .filter((pair) => !pair.startsWith("checksum="))
    .join("&");
  requireIntegrity(url, checksum);
  return { kind: "http", url: url.href, label: labelOf(url), checksum };
}

function parseGit(text: string): GitSource {
  const [address, query] = splitOnce(text, "?", 0);
  const [url, subdirectory] = splitOnce(address, "//", SCHEME.exec(address)?.[0].length ?? 0);
  // In a ref such as v1.0.0+build, the plus is not a space.
  const options = new URLSearchParams(query.replaceAll("+", "%2B"));
  const ref = options.get("ref") ?? "HEAD";
  const checksum = parseChecksum(options.get("checksum"));
  const segments = subdirectory.split("/").filter((segment) => segment !== "" && segment !== ".");
  if ([...options.keys()].some((key) => !["ref", "checksum", "depth"].includes(key))) {
    throw new ValueError("A git source takes only ?ref= and ?checksum=.");
  }
  if (!REF.test(ref)) throw new ValueError("A git source's ?ref= must name a branch, a tag or a commit.");
  if (segments.includes("..")) throw new ValueError("A git source's path must stay inside its repository.");
  const path = segments.join("/");
  const label = repositoryLabel(url, checksum) + (path === "" ? "" : `//${path}`);
  return { kind: "git", url, label, path, ref, checksum };
}

/** Also checks the address, so that git can take it for nothing but a repository on a known transport. */
function repositoryLabel(address: string, checksum: Checksum | undefined): string {
  if (SCP_ADDRESS.test(address)) return address.slice(address.indexOf("@") + 1);
  if (/^(\.{0,2}\/|file:\/\/\/|[a-z]:[\\/])/i.test(address)) return address;
  if (!/^(https?|ssh):\/\/[^-]/.test(address)) {
    throw new ValueError("A git source's repository must be a path, git@host:path, or an https, ssh or file address.");
  }
  const url = parseUrl(address);
  if (!/^[\w[]/.test(url.hostname)) throw new ValueError("A git source's address has no valid host.");
  if (url.protocol !== "ssh:") requireIntegrity(url, checksum);
  return labelOf(url);
}

/** Code that comes over plain HTTP could be anyone's, unless it is pinned or never leaves this machine. */
export function requireIntegrity(url: URL, checksum: Checksum | undefined): void {
  if (url.protocol === "https:" || (url.protocol === "http:" && (isLoopback(url) || checksum !== undefined))) return;
  throw new ValueError(`${labelOf(url)} is not an HTTPS address. Use HTTPS, or pin it with ?checksum=.`);
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

function parseUrl(text: string): URL {
  if (URL.canParse(text)) return new URL(text);
  throw new ValueError("The source is not a valid address. Percent-encode any special characters in it.");
}

function labelOf(url: URL): string {
  return `${url.protocol}//${url.host}${url.pathname}`;
}

export function splitOnce(text: string, separator: string, from: number): [string, string] {
  const at = text.indexOf(separator, from);
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at + separator.length)];
}

import { posix } from "node:path";
import { DEFAULT_HOST } from "../../addresses/provider";

export type ModuleAddress =
  | { readonly kind: "local"; readonly path: string }
  /** `identity` is the same for what a configuration writes and for the longer form that `init` records. */
  | { readonly kind: "registry" | "remote"; readonly identity: string };

const LOCAL = /^\.\.?[/\\]/;
const REGISTRY = /^(?:([^/\s@]+\.[^/\s@]+)\/)?([a-z0-9][\w-]*\/[a-z0-9][\w-]*\/[a-z0-9]+)$/i;
const PUBLIC_REGISTRY = /^registry\.(opentofu\.org|terraform\.io)$/i;
const GIT_HOST = /^((?:github\.com|bitbucket\.org)\/[^/]+\/[^/]+)(.*)$/;
const GETTER = /^[a-z0-9]+::/i;
const SCHEME = /^[a-z][a-z0-9+.-]*:\/\//i;
const SCP_STYLE = /^([^/@:]+@[^/:]+):\/?/;
const S3_BUCKET_HOST = /^([^/.]+)\.(s3[^/.]*)(?:\.([^/.]+))?\.amazonaws\.com\//;
const RECOGNISED = /^(?:[/\\]|[a-z]:[/\\]|github\.com\/|bitbucket\.org\/|[^/]*\.(?:amazonaws|googleapis)\.com\/)/i;

/** Undefined where OpenTofu would not know how to fetch it. */
export function parseModuleAddress(text: string): ModuleAddress | undefined {
  if (LOCAL.test(text)) return { kind: "local", path: text.replaceAll("\\", "/") };
  const [target = "", ...query] = text.split("?");
  const bare = target.replace(GETTER, "").replace(SCHEME, "");
  const [location = "", ...below] = bare.split("//");
  const subdirectory = below.join("/");
  if (posix.normalize(subdirectory).split("/")[0] === "..") return undefined;

  const [, host = "", name] = REGISTRY.exec(location) ?? [];
  if (name !== undefined && bare === text && !GIT_HOST.test(location)) {
    const registry = PUBLIC_REGISTRY.test(host) ? "" : host;
    return { kind: "registry", identity: `${registry}/${name}`.toLowerCase() + inFolder(subdirectory) };
  }
  if (bare === target && !RECOGNISED.test(location) && !SCP_STYLE.test(location)) return undefined;
  const parameters = new URLSearchParams(query.join("?"));
  parameters.sort();
  return { kind: "remote", identity: `${remoteIdentity(location, subdirectory)}?${parameters.toString()}` };
}

export interface RegistryAddress {
  readonly host: string;
  /** `NAMESPACE/NAME/SYSTEM`. */
  readonly name: string;
  readonly subdirectory: string;
}

/** Undefined for any other kind of source. */
export function parseRegistryAddress(text: string): RegistryAddress | undefined {
  if (parseModuleAddress(text)?.kind !== "registry") return undefined;
  const [location = "", ...below] = text.split("//");
  const [, host = DEFAULT_HOST, name = ""] = REGISTRY.exec(location) ?? [];
  return { host: host.toLowerCase(), name, subdirectory: below.join("/") };
}

function remoteIdentity(location: string, subdirectory: string): string {
  const expanded = location
    .replace(SCP_STYLE, "$1/")
    .replace(
      S3_BUCKET_HOST,
      (_, bucket: string, service: string, region: string | undefined) =>
        `${service}${region === undefined ? "" : `.${region}`}.amazonaws.com/${bucket}/`,
    );
  // On these hosts, whatever follows the repository is a folder inside it.
  const [, repository = expanded, folder = ""] = GIT_HOST.exec(expanded) ?? [];
  return repository.replace(/(\.git)?\/?$/, "") + inFolder(`${folder}/${subdirectory}`);
}

function inFolder(subdirectory: string): string {
  return `/${posix.join("/", subdirectory, "/")}`;
}

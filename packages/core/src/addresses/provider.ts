import { lazy } from "@tfwalk/hcl/lazy";

/** `HOST/NAMESPACE/TYPE`, in lower case. */
export interface ProviderSource {
  readonly host: string;
  readonly namespace: string;
  readonly type: string;
}

export const DEFAULT_HOST = "registry.opentofu.org";
export const builtinProvider: ProviderSource = { host: "terraform.io", namespace: "builtin", type: "terraform" };

export function isBuiltinProvider({ host, namespace, type }: ProviderSource): boolean {
  return host === builtinProvider.host && namespace === builtinProvider.namespace && type === builtinProvider.type;
}

/** The source of a local name that `required_providers` does not list. */
export function impliedSource(localName: string): ProviderSource {
  if (localName === "terraform") return builtinProvider;
  return { host: DEFAULT_HOST, namespace: "hashicorp", type: localName.toLowerCase() };
}

const unicodeName = lazy(() => new RegExp(String.raw`^[\p{L}\p{M}\p{N}]+(-[\p{L}\p{M}\p{N}]+)*$`, "u"));

/** The rule for a local name, and for the namespace and the type in a source. */
export function isProviderName(name: string): boolean {
  return /^[a-z0-9]+(-[a-z0-9]+)*$/.test(name) || unicodeName().test(name);
}

/** Reads `[[HOST/]NAMESPACE/]TYPE`. Undefined where it is malformed. */
export function parseProviderSource(text: string): ProviderSource | undefined {
  const [type, namespace = "hashicorp", host = DEFAULT_HOST, ...extra] = text.toLowerCase().split("/").reverse();
  const isHost = isProviderName(host.replace(/:\d+$/, "").replace(/[.-]/g, ""));
  if (
    type === undefined ||
    extra.length > 0 ||
    !isProviderName(type) ||
    !isProviderName(namespace.replaceAll("_", "a")) ||
    !isHost
  )
    return undefined;
  return { host: host.replace(/:443$/, ""), namespace, type };
}

export function formatProviderSource({ host, namespace, type }: ProviderSource): string {
  return `${host}/${namespace}/${type}`;
}

/** As the graph names a configuration: `provider["HOST/NAMESPACE/TYPE"].alias`. */
export function formatProviderConfiguration(source: ProviderSource, alias: string | undefined): string {
  return `provider["${formatProviderSource(source)}"]${alias === undefined ? "" : `.${alias}`}`;
}

/** As one module names a configuration: `aws` or `aws.west`. */
export function formatProviderReference({ name, alias }: { name: string; alias: string | undefined }): string {
  return alias === undefined ? name : `${name}.${alias}`;
}

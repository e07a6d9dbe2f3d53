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

/** Reads `[[HOST/]NAMESPACE/]TYPE`. Undefined where it is malformed. */
export function parseProviderSource(text: string): ProviderSource | undefined {
  const [type, namespace = "hashicorp", host = DEFAULT_HOST, ...extra] = text.toLowerCase().split("/").reverse();
  const isName = (part: string): boolean => /^[\p{L}\p{N}]+(-[\p{L}\p{N}]+)*$/u.test(part);
  const isHost = /^[\p{L}\p{N}.-]+(:\d+)?$/u.test(host);
  if (type === undefined || extra.length > 0 || !isName(type) || !isName(namespace) || !isHost) return undefined;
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

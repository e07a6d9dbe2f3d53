import { formatKey, inModule } from "./instance";
import { parseInstanceAddress } from "./parse-instance";
import { formatProviderConfiguration, impliedSource, parseProviderSource, type ProviderSource } from "./provider";

/** A provider configuration, or one instance of it, as a state names it. */
export interface StoredProvider {
  /** The path of the module that holds its block. */
  readonly module: string;
  readonly source: ProviderSource;
  readonly alias: string | undefined;
  /** Under `for_each`. */
  readonly key: string | undefined;
}

const ADDRESS =
  /^(?:((?:module\.[^.]+\.)*module\.[^.]+)\.)?provider(?:\["([^"]+)"\]|\.([^.[]+))(?:\.([^.[]+))?(?:\[("(?:[^"\\]|\\.)*")\])?$/;

/** Reads `module.a.provider["HOST/NAMESPACE/TYPE"].alias["key"]`, and the older `provider.aws.alias`. */
export function parseStoredProvider(text: string): StoredProvider | undefined {
  const [, module = "", written, name, alias, key] = ADDRESS.exec(text) ?? [];
  const source =
    name === undefined ? parseProviderSource(written?.replace("/-/", "/hashicorp/") ?? "") : impliedSource(name);
  const step = key === undefined ? undefined : parseInstanceAddress(`module.key[${key}]`)?.module[0];
  return source && { module, source, alias, key: step === undefined ? undefined : String(step.key) };
}

export function formatStoredProvider({ module, source, alias, key }: StoredProvider): string {
  return inModule(module, formatProviderConfiguration(source, alias)) + formatKey(key);
}

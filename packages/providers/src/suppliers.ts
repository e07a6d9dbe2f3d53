import { formatProviderSource, parseProviderSource, type ProviderSource } from "@tfwalk/core/addresses/provider";
import type { Config } from "@tfwalk/core/config/model";
import type { FindSupplier, ProviderSupplier } from "@tfwalk/core/providers/provider";
import { lazy } from "@tfwalk/hcl/lazy";
import { builtinSupplier } from "./builtin/supplier";
import { definedSupplier, type ProviderDefinition } from "./define";
import { goSupplier } from "./go/supplier";
import { funcSupplier } from "./javascript/supplier";
import { luaSupplier } from "./lua/supplier";
import { isPinnedToRegistry } from "./plugin/pinned";
import { requirementsOf } from "./plugin/requirements";
import { pluginSupplier, scriptPluginSupplier } from "./plugin/supplier";
import { symbolsSupplier } from "./symbols/supplier";

export interface SupplierOptions {
  /** Providers made with `defineProvider`, by source address. They run in this process, in place of any other. */
  readonly providers?: Readonly<Record<string, ProviderDefinition>> | undefined;
  /** With false, no plugin starts, and the results of plugins' functions are unknown. */
  readonly plugins?: boolean | undefined;
  /** Filesystem mirrors to search for plugins, besides the folder that `init` fills. */
  readonly pluginDirectories?: readonly string[] | undefined;
  /** Give each plugin its provider block. A cloud provider may then look for credentials, and use the network. */
  readonly configurePlugins?: boolean | undefined;
  /** Let remote function libraries be downloaded. */
  readonly allowFetch?: boolean | undefined;
}

export interface SchemaOptions extends SupplierOptions {
  /** Have the installed plugins plan each instance, with no credentials and no network. */
  readonly askProviders?: boolean | undefined;
  /** The schemas to use in place of `tfwalk.schema.json`: such a file, or the output of `tofu providers schema -json`. */
  readonly schemaFile?: string | undefined;
}

/** The providers that tfwalk brings. Both public registries serve the same ones. */
export function embeddedSupplier(
  source: ProviderSource,
  options: { readonly allowFetch: boolean; readonly allowBuild: boolean },
): ProviderSupplier | undefined {
  switch (registryNeutral(source)) {
    case "terraform.io/builtin/terraform":
      return builtinSupplier;
    case "opentofu/lua":
    case "terraform.local/local/testfunctions":
      return luaSupplier;
    case "opentofu/go":
      return goSupplier(options);
    case "valentindeaconu/func":
      return funcSupplier(options);
    default:
      return undefined;
  }
}

/** Whether a plugin supplies it, as tfwalk neither brings it nor was given it. */
export function isPlugin(source: ProviderSource, { providers = {} }: SupplierOptions): boolean {
  const given = Object.keys(providers).flatMap((address) => parseProviderSource(address) ?? []);
  const isGiven = given.map(registryNeutral).includes(registryNeutral(source));
  return !isGiven && embeddedSupplier(source, { allowFetch: false, allowBuild: false }) === undefined;
}

/** `planningPlugin` supplies the plugins, where they are to plan resources too. */
export function supplierFinder(
  config: Config,
  options: SupplierOptions,
  planningPlugin?: (source: ProviderSource) => ProviderSupplier,
): FindSupplier {
  const { pluginDirectories = [], configurePlugins: configure = false } = options;
  const allowFetch = options.allowFetch === true && !config.confined;
  const defined = definedSuppliers(options.providers ?? {});
  const requirements = lazy(() => requirementsOf(config));
  const found = new Map<string, ProviderSupplier>();
  const find = (source: ProviderSource): ProviderSupplier => {
    const embedded = embeddedSupplier(source, { allowFetch, allowBuild: !config.confined });
    if (embedded !== undefined && !isPinnedToRegistry(source, config)) return embedded;
    if (config.confined) {
      return switchedOff(
        "is a plugin, and a confined run starts none",
        "Run unconfined if you trust this configuration.",
      );
    }
    if (options.plugins === false) {
      return switchedOff("is a plugin, and plugins are switched off", "Switch them on to start it.");
    }
    const constraints = requirements().get(formatProviderSource(source))?.constraints;
    const pluginOptions = { dataDirectory: config.dataDirectory, pluginDirectories, constraints, configure };
    if (embedded !== undefined) return scriptPluginSupplier(source, pluginOptions, allowFetch);
    return planningPlugin?.(source) ?? pluginSupplier(source, pluginOptions);
  };
  return (source, library) => {
    if (library !== undefined) return symbolsSupplier(library);
    const address = formatProviderSource(source);
    const supplier = found.get(address) ?? defined.get(registryNeutral(source)) ?? find(source);
    found.set(address, supplier);
    return supplier;
  };
}

function definedSuppliers(
  definitions: NonNullable<SupplierOptions["providers"]>,
): ReadonlyMap<string, ProviderSupplier> {
  return new Map(
    Object.entries(definitions).map(([address, definition]) => {
      const source = parseProviderSource(address);
      if (source === undefined) throw new TypeError(`"${address}" is not a provider source, such as "acme/names".`);
      return [registryNeutral(source), definedSupplier(definition)];
    }),
  );
}

function registryNeutral(source: ProviderSource): string {
  return formatProviderSource(source).replace(/^registry\.(opentofu\.org|terraform\.io)\//, "");
}

function switchedOff(reason: string, advice: string): ProviderSupplier {
  return { runtime: "plugin", embedded: false, start: () => Promise.resolve({ kind: "unavailable", reason, advice }) };
}

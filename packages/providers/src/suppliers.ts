import { formatProviderSource, parseProviderSource, type ProviderSource } from "@tfwalk/core/addresses/provider";
import type { Config } from "@tfwalk/core/config/model";
import type { FindSupplier, ProviderSupplier } from "@tfwalk/core/providers/provider";
import { lazy } from "@tfwalk/hcl/lazy";
import { builtinSupplier } from "./builtin/supplier";
import { definedSupplier, type ProviderDefinition } from "./define";
import { funcSupplier } from "./javascript/supplier";
import { luaSupplier } from "./lua/supplier";
import { requirementsOf } from "./plugin/requirements";
import { pluginSupplier } from "./plugin/supplier";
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
  options: { readonly allowFetch: boolean },
): ProviderSupplier | undefined {
  switch (registryNeutral(source)) {
    case "terraform.io/builtin/terraform":
      return builtinSupplier;
    case "opentofu/lua":
    case "terraform.local/local/testfunctions":
      return luaSupplier;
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
  return !isGiven && embeddedSupplier(source, { allowFetch: false }) === undefined;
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
  const plugins = new Map<string, ProviderSupplier>();
  const plugin = (source: ProviderSource): ProviderSupplier => {
    if (config.confined)
      return switchedOff(
        "is a plugin, and --confine starts none",
        "Leave out --confine if you trust this configuration.",
      );
    if (options.plugins === false)
      return switchedOff("is a plugin, and plugins are switched off", "Leave out --no-plugins to start it.");
    const address = formatProviderSource(source);
    const constraints = requirements().get(address)?.constraints;
    const supplier =
      plugins.get(address) ??
      planningPlugin?.(source) ??
      pluginSupplier(source, { dataDirectory: config.dataDirectory, pluginDirectories, constraints, configure });
    plugins.set(address, supplier);
    return supplier;
  };
  return (source, library) =>
    (library && symbolsSupplier(library)) ??
    defined.get(registryNeutral(source)) ??
    embeddedSupplier(source, { allowFetch }) ??
    plugin(source);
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

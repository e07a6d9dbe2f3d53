import { formatProviderSource, type ProviderSource } from "@tfwalk/core/addresses/provider";
import type { Config } from "@tfwalk/core/config/model";
import type { FindSupplier } from "@tfwalk/core/providers/provider";
import type { ProviderSchema, Schemas } from "@tfwalk/core/schemas/lookup";
import { hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { providersInUse } from "./schema/in-use";
import { savedSchemas } from "./schema/saved";
import { isPlugin, supplierFinder, type SchemaOptions } from "./suppliers";

/** The providers of one run. Whoever opens it must close it, after the walk. */
export interface ProviderSession {
  readonly schemas: Schemas;
  readonly findSupplier: FindSupplier;
  /** About the schema file. A plugin that is missing or fails is reported by the walk, when it is needed. */
  readonly diagnostics: readonly Diagnostic[];
  close(): Promise<void>;
}

/** Reads the saved schemas. With `askProviders` it starts the plugins too, whose own schemas come first. */
export async function openProviders(
  config: Config,
  options: SchemaOptions,
  signal?: AbortSignal,
): Promise<ProviderSession> {
  const mayStart = options.askProviders === true && options.plugins !== false && !config.confined;
  if (!mayStart || hasErrors(config.diagnostics)) {
    return {
      ...savedSchemas(config, options),
      findSupplier: supplierFinder(config, options),
      close: () => Promise.resolve(),
    };
  }
  const { PluginPool } = await import("./plugin/asking/pool");
  const pool = new PluginPool(config, options, signal);
  try {
    const live = new Map<string, ProviderSchema>();
    const uses = [...providersInUse(config)].filter(
      ([, use]) => use.resources.size > 0 && isPlugin(use.source, options),
    );
    await Promise.all(
      uses.map(async ([address, { source }]) => {
        const opened = await pool.plugin(source).open();
        if (opened.kind === "opened") live.set(address, opened.schema);
      }),
    );
    const known = { provider: (source: ProviderSource) => live.get(formatProviderSource(source)) };
    const findSupplier = supplierFinder(config, options, (source) => pool.supplier(source));
    return { ...savedSchemas(config, options, known), findSupplier, close: () => pool.close() };
  } catch (bug) {
    await pool.close();
    throw bug;
  }
}

import { formatProviderSource, type ProviderSource } from "@tfwalk/core/addresses/provider";
import type { Config } from "@tfwalk/core/config/model";
import type { ProviderSupplier } from "@tfwalk/core/providers/provider";
import type { SupplierOptions } from "../../suppliers";
import type { PluginContext } from "../client/connection";
import { requirementsOf, type Requirement } from "../requirements";
import { PlanningPlugin } from "./planning-plugin";

/** The plugins that one run asks for schemas and plans. Whoever makes it must close it. */
export class PluginPool {
  readonly #config: Config;
  readonly #options: SupplierOptions;
  readonly #context: PluginContext;
  readonly #requirements: ReadonlyMap<string, Requirement>;
  readonly #plugins = new Map<string, PlanningPlugin>();
  readonly #ending = new AbortController();

  constructor(config: Config, options: SupplierOptions, signal: AbortSignal | undefined) {
    const { directory, files, env, limits } = config;
    this.#config = config;
    this.#options = options;
    this.#context = {
      directory,
      files,
      env,
      limits,
      signal: AbortSignal.any([this.#ending.signal, ...(signal ? [signal] : [])]),
    };
    this.#requirements = requirementsOf(config);
  }

  plugin(source: ProviderSource): PlanningPlugin {
    const address = formatProviderSource(source);
    const { pluginDirectories, configurePlugins: configure } = this.#options;
    const { constraints } = this.#requirements.get(address) ?? {};
    const options = { dataDirectory: this.#config.dataDirectory, pluginDirectories, constraints, configure };
    const plugin = this.#plugins.get(address) ?? new PlanningPlugin(source, options, this.#context);
    this.#plugins.set(address, plugin);
    return plugin;
  }

  supplier(source: ProviderSource): ProviderSupplier {
    const start: ProviderSupplier["start"] = (context) => {
      // A walk that is halted must not wait for the requests that it has under way.
      context.signal.addEventListener("abort", this.#end, { once: true });
      return this.plugin(source).start(context);
    };
    return { runtime: "plugin", embedded: false, plansResources: true, start };
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.#plugins.values(), (plugin) => plugin.close()));
  }

  readonly #end = (): void => {
    this.#ending.abort();
  };
}

import { formatProviderSource, type ProviderSource } from "@tfwalk/core/addresses/provider";
import type { ProviderContext, ProviderStart } from "@tfwalk/core/providers/provider";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { lazy } from "@tfwalk/hcl/lazy";
import type { PluginContext } from "../client/connection";
import { findPlugin, type FoundPlugin } from "../client/discover";
import { failedStart } from "../client/start";
import type { PluginOptions } from "../supplier";
import { PluginHost } from "./host";
import { offlineSettings, type OfflineSettings } from "./offline-settings";
import type { PluginSchema } from "./plugin-schema";
import { AskedProvider, type Configuring } from "./provider";
import { RefusingProxy } from "./proxy";

export type Opened =
  | {
      readonly kind: "opened";
      readonly schema: PluginSchema;
      readonly found: FoundPlugin;
      readonly host: PluginHost;
      readonly configuring: Configuring;
    }
  | Exclude<ProviderStart, { kind: "started" }>;

/** One plugin, for as long as it is asked for schemas and plans. Whoever makes it must close it. */
export class PlanningPlugin {
  /** Finds and starts the plugin, once. */
  readonly open = lazy(() => this.#open());
  readonly #source: ProviderSource;
  readonly #name: string;
  readonly #options: PluginOptions;
  readonly #context: PluginContext;
  readonly #settings: OfflineSettings | undefined;
  readonly #hosts: PluginHost[] = [];
  #proxy: RefusingProxy | undefined;
  #opening: Promise<unknown> | undefined;
  #configurations = 0;

  constructor(
    source: ProviderSource,
    options: PluginOptions,
    context: PluginContext,
    settings = offlineSettings(source),
  ) {
    this.#settings = settings;
    this.#source = source;
    this.#name = formatProviderSource(source);
    this.#options = options;
    this.#context = context;
  }

  /** Gives a provider for one more configuration. */
  async start(context: Pick<ProviderContext, "warn">): Promise<ProviderStart> {
    const opened = await this.open();
    if (opened.kind !== "opened") return opened;
    const { schema, found, configuring } = opened;
    const isFirst = this.#configurations++ === 0;
    if (found.warning !== undefined) context.warn(found.warning);
    // Only the providers in the table are known to take one configuration after another.
    const host = isFirst || configuring.kind !== "as-written" ? opened.host : this.#host(found, configuring);
    try {
      return {
        kind: "started",
        provider: new AskedProvider({ name: this.#name, host, schema, configuring, context: this.#context }),
      };
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
      return broken(`broke the protocol: ${error.message}`);
    }
  }

  async close(): Promise<void> {
    await this.#opening;
    await Promise.all(this.#hosts.map((host) => host.close()));
    this.#proxy?.close();
  }

  async #open(): Promise<Opened> {
    const preparing = this.#prepare().catch((error: unknown) => failedStart(this.#name, error));
    this.#opening = preparing;
    const prepared = await preparing;
    if (prepared.kind !== "prepared") return prepared;
    try {
      return { ...prepared, kind: "opened", schema: await prepared.host.schema() };
    } catch (error) {
      if (!(error instanceof Refusal)) return failedStart(this.#name, error);
      return { kind: "unavailable", reason: "could not be started", advice: error.message };
    }
  }

  async #prepare() {
    const found = await findPlugin(this.#source, this.#options, this.#context);
    if (found.kind !== "found") return found;
    const settings = this.#settings;
    let configuring: Configuring = { kind: "as-written" };
    if (settings !== undefined || this.#options.configure !== true) {
      this.#proxy = await RefusingProxy.start();
      configuring =
        settings === undefined ? { kind: "never" } : { kind: "offline", settings, loopback: this.#proxy.url };
    }
    return { kind: "prepared", found, configuring, host: this.#host(found, configuring) } as const;
  }

  #host({ executable }: FoundPlugin, configuring: Configuring): PluginHost {
    const settings = configuring.kind === "offline" ? configuring.settings : undefined;
    const passed = Object.entries(this.#context.env).filter(([name]) => settings?.passesEnv?.test(name) === true);
    const env = { ...Object.fromEntries(passed), ...settings?.addsEnv };
    const configure = configuring.kind === "as-written";
    const proxy = settings?.isOnline === true ? undefined : this.#proxy;
    const host = new PluginHost({ name: this.#name, executable, configure, env, proxy }, this.#context);
    this.#hosts.push(host);
    return host;
  }
}

function broken(reason: string): ProviderStart {
  return { kind: "unavailable", reason, advice: "Tell its authors." };
}

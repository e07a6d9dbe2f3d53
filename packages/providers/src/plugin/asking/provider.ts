import type { ProviderProblem } from "@tfwalk/core/providers/problem";
import type { Provider, ProviderFunction } from "@tfwalk/core/providers/provider";
import type { ResourceProvider, Undecided } from "@tfwalk/core/providers/resources";
import { impliedType } from "@tfwalk/core/schemas/implied-type";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import type { MappingValue } from "@tfwalk/hcl/values/value";
import { refusalProblem } from "../../sandbox/outcome";
import type { PluginContext } from "../client/connection";
import { PluginFunctions, type Requester } from "../client/functions";
import { encodeValue } from "../wire/encode-value";
import { hasError } from "../wire/problems";
import type { Outcome, PluginHost, Setting, Work } from "./host";
import { offlineConfig } from "./offline-config";
import type { OfflineSettings } from "./offline-settings";
import type { PluginSchema } from "./plugin-schema";
import { PluginResources, type Dependence } from "./resources";

/** How a plugin is configured: from the table of offline settings, as its block is written, or not at all. */
export type Configuring =
  | { readonly kind: "offline"; readonly settings: OfflineSettings; readonly loopback: string }
  | { readonly kind: "as-written" }
  | { readonly kind: "never" };

export interface AskedPlugin {
  readonly name: string;
  readonly host: PluginHost;
  readonly schema: PluginSchema;
  readonly configuring: Configuring;
  readonly context: PluginContext;
}

const NOT_CONFIGURED = "has no offline settings, and is not allowed to be configured as written";

/** One configuration of a plugin that is asked to plan. Its process belongs to the session, which closes it. */
export class AskedProvider implements Provider {
  readonly configuration?: NonNullable<Provider["configuration"]>;
  readonly resources: ResourceProvider;
  readonly #plugin: AskedPlugin;
  readonly #functions: PluginFunctions;
  #setting: Setting | Undecided = unconfigured(NOT_CONFIGURED);
  #lacking: ReadonlyMap<string, string> = new Map();

  /** Throws a ValueError if the signature of a function is malformed. */
  constructor(plugin: AskedPlugin) {
    const { name, schema, configuring, context } = plugin;
    const pure = configuring.kind === "offline" ? (configuring.settings.pure ?? {}) : {};
    this.#plugin = plugin;
    this.#functions = new PluginFunctions({ request: this.#requestForFunction }, context.limits);
    this.#functions.addFromSchema(schema.response);
    this.resources = new PluginResources({ name, schema, limits: context.limits, pure, run: this.#run.bind(this) });
    if (configuring.kind === "never") return;
    const always = this.#runsScripts ? undefined : true;
    this.configuration = { schema: schema.configuration, always, configure: (config) => this.#configure(config) };
  }

  functions(): ReadonlyMap<string, ProviderFunction> {
    return this.#functions.offered;
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  async #configure(written: MappingValue): Promise<readonly ProviderProblem[]> {
    const { host, schema, configuring, context } = this.#plugin;
    let value = written;
    if (configuring.kind === "offline") {
      const surroundings = { env: context.env, loopback: configuring.loopback };
      ({ value, lacking: this.#lacking } = offlineConfig(
        written,
        schema.configuration,
        configuring.settings,
        surroundings,
      ));
    } else if (written.origin?.offline === true) {
      this.#setting = unconfigured(`cannot be configured, because its block depends on ${written.origin.subject}`);
      return [];
    }
    const config = encodeValue(value, impliedType(schema.configuration));
    const setting = { key: Buffer.from(config.msgpack).toString("latin1"), config };
    const outcome = await host.configure(setting);
    this.#setting =
      outcome.kind === "done" ? setting : { ...outcome, reason: `${outcome.reason} while it was configured` };
    if (outcome.kind !== "done") return this.#runsScripts ? [refusalProblem(this.#failure(outcome))] : [];
    if ((configuring.kind === "offline" && !this.#runsScripts) || hasError(outcome.result)) return outcome.result;
    try {
      return [...outcome.result, ...(await this.#functions.addListed())];
    } catch (error) {
      if (error instanceof Refusal) return outcome.result;
      throw error;
    }
  }

  #run<Result>(dependence: Dependence, work: Work<Result>): Promise<Outcome<Result>> {
    const [{ host }, setting] = [this.#plugin, this.#setting];
    if ("kind" in setting) return dependence === "nothing" ? host.run(undefined, work) : Promise.resolve(setting);
    const matters = (name: string): boolean =>
      dependence === "everything" || (dependence !== "nothing" && dependence.includes(name));
    const [, reason] = [...this.#lacking].find(([name]) => matters(name)) ?? [];
    return reason === undefined ? host.run(setting, work) : Promise.resolve(unconfigured(reason));
  }

  /** A function's result cannot be left undecided, so a failure of the plugin is a refusal there. */
  readonly #requestForFunction: Requester["request"] = async (method, request, read) => {
    const outcome = await this.#run("nothing", (connection, options) =>
      connection.request(method, request, read, options),
    );
    if (outcome.kind === "done") return outcome.result;
    throw this.#failure(outcome);
  };

  #failure({ reason }: Undecided): Refusal {
    return new Refusal("Provider plugin failed", `The plugin ${this.#plugin.name} ${reason}.`);
  }

  get #runsScripts(): boolean {
    const { configuring } = this.#plugin;
    return configuring.kind === "offline" && configuring.settings.runsScripts === true;
  }
}

function unconfigured(reason: string): Undecided {
  return { kind: "undecided", cause: "unconfigured", reason };
}

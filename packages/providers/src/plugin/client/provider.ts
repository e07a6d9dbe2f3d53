import type { ProviderProblem } from "@tfwalk/core/providers/problem";
import type { Provider, ProviderStart } from "@tfwalk/core/providers/provider";
import { impliedType } from "@tfwalk/core/schemas/implied-type";
import type { BlockSchema } from "@tfwalk/core/schemas/schema";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import type { MappingValue } from "@tfwalk/hcl/values/value";
import { refusalProblem } from "../../sandbox/outcome";
import { encodeValue } from "../wire/encode-value";
import { methods } from "../wire/messages";
import { hasError, problemFromWire, statusProblem } from "../wire/problems";
import { schemaFromWire } from "../wire/schema";
import { StatusError } from "../wire/transport";
import { configurePlugin } from "./configure";
import { PluginConnection, type PluginContext } from "./connection";
import { PluginFunctions, unlessRefused } from "./functions";
import type { PluginProcess } from "./process";

/** Connects to a plugin for its functions. Rejects with a Refusal if the plugin fails. */
export async function connectToPlugin(
  name: string,
  process: PluginProcess,
  context: PluginContext,
  configure: boolean,
): Promise<ProviderStart> {
  const plugin = new FunctionPlugin(new PluginConnection(name, process, context), context);
  const problems = await (configure ? plugin.readSchema() : plugin.readFunctions());
  return hasError(problems) ? { kind: "failed", problems } : { kind: "started", provider: plugin.provider(configure) };
}

class FunctionPlugin {
  readonly #connection: PluginConnection;
  readonly #functions: PluginFunctions;
  #schema: BlockSchema | undefined;

  constructor(connection: PluginConnection, { limits }: PluginContext) {
    this.#connection = connection;
    this.#functions = new PluginFunctions(connection, limits);
  }

  provider(configure: boolean): Provider {
    const schema = configure ? this.#schema : undefined;
    return {
      ...(schema && { configuration: { schema, configure: (config) => this.#configure(config, schema) } }),
      functions: () => this.#functions.offered,
      close: () => this.#connection.close(configure),
    };
  }

  /** Avoids the schema where it can, as a cloud provider takes seconds to build one. */
  async readFunctions(): Promise<ProviderProblem[]> {
    const connection = this.#connection;
    // A plugin made of several servers finds out which has each function only if a call comes before the listing.
    await unlessRefused(
      connection.request(methods.callFunction, { name: "" }, () => true),
      true,
    );
    const [problems, names] = await Promise.all([
      this.#functions.addListed(),
      unlessRefused(
        connection.request(methods.getMetadata, {}, ({ functions }) => functions),
        undefined,
      ),
    ]);
    const isComplete = names?.every(({ name }) => this.#functions.offered.has(name)) === true;
    return isComplete || hasError(problems) ? problems : this.readSchema();
  }

  async readSchema(): Promise<ProviderProblem[]> {
    try {
      return await this.#connection.request(methods.getProviderSchema, {}, (response) => {
        this.#schema = schemaFromWire(response.provider.block);
        this.#functions.addFromSchema(response);
        return response.diagnostics.map(problemFromWire);
      });
    } catch (error) {
      if (error instanceof StatusError) return [statusProblem(this.#connection.name, error)];
      throw error;
    }
  }

  async #configure(value: MappingValue, schema: BlockSchema): Promise<ProviderProblem[]> {
    try {
      const problems = await configurePlugin(this.#connection, encodeValue(value, impliedType(schema)));
      return hasError(problems) ? problems : [...problems, ...(await this.#functions.addListed())];
    } catch (error) {
      if (error instanceof Refusal) return [refusalProblem(error)];
      throw error;
    }
  }
}

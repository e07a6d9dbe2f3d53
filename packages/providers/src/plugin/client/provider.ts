import type {
  BlockSchema,
  CallResult,
  Provider,
  ProviderContext,
  ProviderFunction,
  ProviderProblem,
  ProviderStart,
} from "@tfwalk/core/providers/provider";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { joinOrigins, type Origin } from "@tfwalk/hcl/values/origin";
import type { MappingValue, Value } from "@tfwalk/hcl/values/value";
import { refusalProblem, refusalResult } from "../../sandbox/outcome";
import { decodeValue } from "../wire/decode-value";
import { encodeValue } from "../wire/encode-value";
import { methods } from "../wire/messages";
import { hasError, problemFromWire } from "../wire/problems";
import type { Decoded } from "../wire/protobuf";
import { schemaFromWire, typeOfBlock } from "../wire/schema";
import { argumentType, signatureFromWire, type Signature } from "../wire/signature";
import { PluginConnection } from "./connection";
import type { PluginProcess } from "./process";

/** The version of OpenTofu whose answers tfwalk gives. Some plugins refuse to serve an old one. */
const CORE_VERSION = "1.11.5";

type Listing = Decoded<typeof methods.getFunctions.response>;

/** Rejects with a Refusal if the plugin fails. */
export async function connectToPlugin(
  name: string,
  process: PluginProcess,
  context: ProviderContext,
  configure: boolean,
): Promise<ProviderStart> {
  const plugin = new PluginProvider(new PluginConnection(name, process, context), context);
  const problems = await (configure ? plugin.readSchema() : plugin.readFunctions());
  if (!hasError(problems)) return { kind: "started", provider: plugin.provider() };
  return { kind: "failed", problems };
}

class PluginProvider {
  readonly #connection: PluginConnection;
  readonly #context: ProviderContext;
  readonly #functions = new Map<string, ProviderFunction>();
  #schema: BlockSchema | undefined;

  constructor(connection: PluginConnection, context: ProviderContext) {
    this.#connection = connection;
    this.#context = context;
  }

  provider(): Provider {
    const schema = this.#schema;
    return {
      ...(schema && { configuration: { schema, configure: (config) => this.#configure(config, schema) } }),
      functions: () => this.#functions,
      close: () => this.#connection.close(schema !== undefined),
    };
  }

  /** Avoids the schema, which takes a cloud provider seconds to build. */
  async readFunctions(): Promise<ProviderProblem[]> {
    // A plugin made of several servers finds out which has each function only if a call comes before the listing.
    await this.#connection.request(methods.callFunction, { name: "" }, () => undefined);
    return this.#connection.request(methods.getFunctions, {}, (listing) => this.#offer(listing));
  }

  readSchema(): Promise<ProviderProblem[]> {
    return this.#connection.request(methods.getProviderSchema, {}, (response) => {
      this.#schema = schemaFromWire(response.provider.block);
      return this.#offer(response);
    });
  }

  async #configure(value: MappingValue, schema: BlockSchema): Promise<ProviderProblem[]> {
    const connection = this.#connection;
    const config = encodeValue(value, typeOfBlock(schema));
    const problemsIn = ({ diagnostics }: Pick<Listing, "diagnostics">): ProviderProblem[] =>
      diagnostics.map(problemFromWire);
    try {
      const problems = await connection.request(methods.validateProvider, { config }, problemsIn);
      if (hasError(problems)) return problems;
      problems.push(
        ...(await connection.request(methods.configureProvider, { coreVersion: CORE_VERSION, config }, problemsIn)),
      );
      if (hasError(problems)) return problems;
      return [...problems, ...(await connection.request(methods.getFunctions, {}, (listing) => this.#offer(listing)))];
    } catch (error) {
      if (error instanceof Refusal) return [refusalProblem(error)];
      throw error;
    }
  }

  #offer({ functions, diagnostics }: Listing): ProviderProblem[] {
    for (const { key: name, value } of functions) {
      const signature = signatureFromWire(value);
      this.#functions.set(name, { ...signature, call: (args) => this.#call(name, signature, args) });
    }
    return diagnostics.map(problemFromWire);
  }

  async #call(name: string, signature: Signature, values: readonly Value[]): Promise<CallResult> {
    const args = values.map((value, index) => encodeValue(value, argumentType(signature, index)));
    const given = values.reduce<Origin | undefined>((all, { origin }) => joinOrigins(all, origin), undefined);
    const origin = given ?? { subject: `${name}()`, reason: "is unknown to its provider", offline: false };
    try {
      return await this.#connection.request(methods.callFunction, { name, args }, ({ result, error }): CallResult => {
        if (error === undefined)
          return { kind: "value", value: decodeValue(result, signature.returns, origin, this.#context.limits) };
        return { kind: "error", message: error.text, argument: values[error.argument ?? -1] && error.argument };
      });
    } catch (error) {
      if (error instanceof Refusal) return refusalResult(error);
      throw error;
    }
  }
}

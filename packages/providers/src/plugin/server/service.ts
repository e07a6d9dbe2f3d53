import type {
  BlockSchema,
  Provider,
  ProviderContext,
  ProviderProblem,
  ProviderStart,
} from "@tfwalk/core/providers/provider";
import { impliedType } from "@tfwalk/core/schemas/implied-type";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { lazy } from "@tfwalk/hcl/lazy";
import type { Origin } from "@tfwalk/hcl/values/origin";
import { isMapping, type MappingValue } from "@tfwalk/hcl/values/value";
import { messageOf } from "../../defined/message";
import { decodeValue } from "../wire/decode-value";
import { encodeValue } from "../wire/encode-value";
import { methods, type DynamicValue, type Method, type Protocol } from "../wire/messages";
import { problemToWire } from "../wire/problems";
import type { Decoded, Draft } from "../wire/protobuf";
import { schemaToWire } from "../wire/schema";
import { argumentType, signatureToWire } from "../wire/signature";

export type Handler = (request: Uint8Array) => Promise<Uint8Array>;
export type StartProvider = (context: ProviderContext) => Promise<ProviderStart>;

type Request<Name extends keyof typeof methods> = Decoded<(typeof methods)[Name]["request"]>;
type Response<Name extends keyof typeof methods> = Draft<Decoded<(typeof methods)[Name]["response"]>>;

const NO_ARGUMENTS: BlockSchema = { attributes: new Map(), blocks: new Map() };
const FROM_CALLER: Origin = { subject: "an argument", reason: "is decided during apply", offline: false };
const NOT_STARTED: Provider = { functions: () => new Map(), close: () => Promise.resolve() };

/** A provider, as the methods of the plugin protocol. It starts at the first request. */
export class ProviderService {
  readonly #context: ProviderContext;
  readonly #provider: () => Promise<Provider>;
  /** Warnings wait here for a response that OpenTofu shows. */
  readonly #warnings: ProviderProblem[] = [];
  #startProblems: readonly ProviderProblem[] = [];
  /**
   * OpenTofu lists the functions of an unconfigured provider only after a call has missed the schema, and shows only
   * errors then. So the warnings from the start, such as of a library that did not load, are errors there.
   */
  #missingCauses: readonly ProviderProblem[] = [];

  constructor(start: StartProvider, context: Omit<ProviderContext, "warn">) {
    this.#context = { ...context, warn: (problem) => this.#warnings.push(problem) };
    this.#provider = lazy(async () => {
      const started = await start(this.#context).catch(failedStart);
      if (started.kind === "failed") this.#startProblems = started.problems;
      this.#missingCauses = this.#warnings.map((warning) => ({ ...warning, severity: "error" }));
      return started.kind === "started" ? started.provider : NOT_STARTED;
    });
  }

  /** By path. */
  handlers(protocol: Protocol): Map<string, Handler> {
    const on = <In, Out>(
      { paths, request, response }: Method<In, Out>,
      answer: (provider: Provider, request: In) => Draft<Out> | Promise<Draft<Out>>,
    ): [string, Handler] => [
      paths[protocol],
      async (bytes) => response.encode(await answer(await this.#provider(), request.decode(bytes))),
    ];
    return new Map([
      on(methods.getWholeSchema, (provider) => this.#schema(provider)),
      on(methods.getFunctions, (provider) => this.#functions(provider, this.#missingCauses)),
      on(methods.configureProvider, (provider, request) => this.#configure(provider, request)),
      on(methods.callFunction, (provider, request) => this.#call(provider, request)),
      on(methods.readData, (provider, request) => this.#read(provider, request)),
      // OpenTofu has checked blocks against the schema, and their values are not known yet.
      on(methods.validateProvider, () => ({})),
      on(methods.validateData, () => ({})),
      on(methods.getIdentitySchemas, () => ({})),
      on(methods.stop, () => ({})),
    ]);
  }

  #schema(provider: Provider): Response<"getWholeSchema"> {
    return {
      ...this.#functions(provider, []),
      provider: { block: schemaToWire(provider.configuration?.schema ?? NO_ARGUMENTS) },
      dataSources: Array.from(provider.dataSources ?? [], ([key, { schema }]) => ({
        key,
        value: { block: schemaToWire(schema) },
      })),
    };
  }

  #functions(provider: Provider, problems: readonly ProviderProblem[]): Response<"getFunctions"> {
    return {
      functions: Array.from(provider.functions(), ([key, fn]) => ({ key, value: signatureToWire(fn) })),
      diagnostics: [...this.#startProblems, ...problems].map(problemToWire),
    };
  }

  async #configure(
    { configuration }: Provider,
    { config }: Request<"configureProvider">,
  ): Promise<Response<"configureProvider">> {
    this.#missingCauses = [];
    const problems = (await configuration?.configure(this.#block(config, configuration.schema))) ?? [];
    return { diagnostics: [...this.#warnings.splice(0), ...problems].map(problemToWire) };
  }

  async #call(provider: Provider, { name, args }: Request<"callFunction">): Promise<Response<"callFunction">> {
    const fn = provider.functions().get(name);
    if (fn === undefined) return { error: { text: `the provider has no function named ${JSON.stringify(name)}` } };
    try {
      const { limits } = this.#context;
      const answer = await fn.call(
        args.map((arg, index) => decodeValue(arg, argumentType(fn, index), FROM_CALLER, limits)),
      );
      if (answer.kind === "value") return { result: encodeValue(answer.value, fn.returns) };
      return {
        error: answer.kind === "error" ? { text: answer.message, argument: answer.argument } : { text: answer.detail },
      };
    } catch (error) {
      if (error instanceof Refusal || error instanceof ValueError) return { error: { text: error.message } };
      throw error;
    }
  }

  async #read({ dataSources }: Provider, { type, config }: Request<"readData">): Promise<Response<"readData">> {
    const source = dataSources?.get(type);
    if (source === undefined) throw new ValueError(`the provider has no data source named ${JSON.stringify(type)}`);
    const { value, problems } = await source.read(this.#block(config, source.schema));
    return {
      state: value && encodeValue(value, impliedType(source.schema)),
      diagnostics: [...this.#warnings.splice(0), ...problems].map(problemToWire),
    };
  }

  #block(config: DynamicValue, schema: BlockSchema): MappingValue {
    const value = decodeValue(config, impliedType(schema), FROM_CALLER, this.#context.limits);
    if (!isMapping(value)) throw new ValueError("a block must be an object");
    return value;
  }
}

function failedStart(error: unknown): ProviderStart {
  return {
    kind: "failed",
    problems: [{ severity: "error", summary: "Provider failed to start", detail: messageOf(error) }],
  };
}

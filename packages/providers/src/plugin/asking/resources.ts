import type { ResourceMode } from "@tfwalk/core/addresses/resource";
import type {
  CurrentObject,
  PlannedObject,
  PlanRequest,
  ProviderAnswer,
  ResourceProvider,
  StoredObject,
  Undecided,
} from "@tfwalk/core/providers/resources";
import { impliedType } from "@tfwalk/core/schemas/implied-type";
import type { ResourceSchema } from "@tfwalk/core/schemas/schema";
import { withEmptyBlocks, withoutRemoved } from "@tfwalk/core/schemas/stored";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import type { LanguageLimits } from "@tfwalk/hcl/limits";
import type { JsonNode } from "@tfwalk/hcl/syntax/json";
import { isMapping, type MappingValue } from "@tfwalk/hcl/values/value";
import { CAPABILITIES } from "../client/configure";
import { decodeValue } from "../wire/decode-value";
import { encodeValue } from "../wire/encode-value";
import { methods, type DynamicValue, type Method } from "../wire/messages";
import { hasError, pathFromWire, problemFromWire, statusProblem, type WireDiagnostic } from "../wire/problems";
import type { Draft } from "../wire/protobuf";
import { StatusError } from "../wire/transport";
import { NETWORK, type Outcome, type Work } from "./host";
import { REFUSED } from "./proxy";
import type { PluginSchema } from "./plugin-schema";

/** Which of a provider's arguments an answer depends on. With `nothing`, the plugin need not even be configured. */
export type Dependence = "nothing" | "everything" | readonly string[];

export interface ResourceChannel {
  readonly name: string;
  readonly schema: PluginSchema;
  readonly limits: LanguageLimits;
  readonly pure: Readonly<Record<string, readonly string[]>>;
  run<Result>(dependence: Dependence, work: Work<Result>): Promise<Outcome<Result>>;
}

const NULL = { msgpack: Uint8Array.of(0xc0) };
const IMPURE: Undecided = { kind: "undecided", cause: "impure", reason: "is not asked to read this data source" };
const NO_SCHEMA: Undecided = { kind: "undecided", cause: "unconfigured", reason: "has no schema for this type" };

/** A plugin's resource types, over protocol 5 or 6. */
export class PluginResources implements ResourceProvider {
  readonly schema: PluginSchema;
  readonly #channel: ResourceChannel;
  /** A module's `provider_meta` only labels requests, so none is sent. */
  readonly #meta: Draft<DynamicValue> | undefined;

  constructor(channel: ResourceChannel) {
    this.schema = channel.schema;
    this.#channel = channel;
    this.#meta = channel.schema.response.meta && NULL;
  }

  async validate(mode: ResourceMode, type: string, value: MappingValue): Promise<ProviderAnswer<undefined>> {
    const schema = this.schema.resource(mode, type);
    if (schema === undefined) return NO_SCHEMA;
    const request = { type, config: encodeValue(value, impliedType(schema.block)) };
    const nothing = (): undefined => undefined;
    if (mode === "managed")
      return this.#ask("nothing", methods.validateResource, { ...request, capabilities: CAPABILITIES }, nothing);
    return this.#ask("nothing", mode === "data" ? methods.validateData : methods.validateEphemeral, request, nothing);
  }

  async upgradeState({
    type,
    version,
    attributes,
    private: stored,
  }: StoredObject): Promise<ProviderAnswer<CurrentObject>> {
    const schema = this.schema.resource("managed", type);
    if (schema === undefined) return NO_SCHEMA;
    if (version > schema.version) {
      const detail = `The state has version ${version} of ${type}, and ${this.#channel.name} knows only version ${schema.version}. Upgrade the provider.`;
      const summary = "Resource instance managed by newer provider version";
      return { kind: "errors", diagnostics: [{ severity: "error", summary, detail, quotesNothing: true }] };
    }
    const json = jsonText(
      version === schema.version ? withoutRemoved(attributes, impliedType(schema.block)) : attributes,
    );
    return this.#ask("everything", methods.upgradeState, { type, version, state: { json } }, ({ state }) => ({
      value: withEmptyBlocks(schema.block, this.#object(state, schema)),
      private: stored,
    }));
  }

  async moveState(stored: StoredObject & { provider: string }, type: string): Promise<ProviderAnswer<CurrentObject>> {
    const schema = this.schema.resource("managed", type);
    if (schema === undefined) return NO_SCHEMA;
    const { provider: sourceProvider, type: sourceType, version, attributes } = stored;
    const request = {
      sourceProvider,
      sourceType,
      version,
      state: { json: jsonText(attributes) },
      type,
      private: stored.private,
    };
    return this.#ask("everything", methods.moveState, request, (response) => ({
      value: withEmptyBlocks(schema.block, this.#object(response.state, schema)),
      private: response.private,
    }));
  }

  async plan({ type, prior, proposed, config, private: stored }: PlanRequest): Promise<ProviderAnswer<PlannedObject>> {
    const schema = this.schema.resource("managed", type);
    if (schema === undefined) return NO_SCHEMA;
    const objectType = impliedType(schema.block);
    const encodedConfig = encodeValue(config, objectType);
    const request = {
      type,
      prior: encodeValue(prior, objectType),
      proposed: proposed === config ? encodedConfig : encodeValue(proposed, objectType),
      config: encodedConfig,
      private: stored,
      meta: this.#meta,
      capabilities: CAPABILITIES,
    };
    return this.#ask("everything", methods.planChange, request, (response) => ({
      planned: this.#object(response.state, schema),
      requiresReplace: response.requiresReplace.map(pathFromWire),
      private: response.private,
      legacyTypeSystem: response.legacyTypeSystem,
    }));
  }

  isPure(type: string): boolean {
    return Object.hasOwn(this.#channel.pure, type);
  }

  async readData(type: string, value: MappingValue): Promise<ProviderAnswer<MappingValue>> {
    const schema = this.schema.resource("data", type);
    if (schema === undefined) return NO_SCHEMA;
    if (!this.isPure(type)) return IMPURE;
    const request = {
      type,
      config: encodeValue(value, impliedType(schema.block)),
      meta: this.#meta,
      capabilities: CAPABILITIES,
    };
    return this.#ask(this.#channel.pure[type] ?? [], methods.readData, request, ({ state }) =>
      this.#object(state, schema),
    );
  }

  async #ask<Request, Response extends { diagnostics: WireDiagnostic[] }, Result>(
    dependence: Dependence,
    method: Method<Request, Response>,
    request: Draft<Request>,
    read: (response: Response) => Result,
  ): Promise<ProviderAnswer<Result>> {
    const toAnswer = (response: Response): ProviderAnswer<Result> => {
      // A provider may remember that an earlier request was refused, and not try again.
      if (response.diagnostics.some(({ summary, detail }) => `${summary}${detail}`.includes(REFUSED))) return NETWORK;
      const diagnostics = response.diagnostics.map(problemFromWire);
      return hasError(diagnostics)
        ? { kind: "errors", diagnostics }
        : { kind: "result", result: read(response), diagnostics };
    };
    try {
      const outcome = await this.#channel.run(dependence, (connection, options) =>
        connection.request(method, request, toAnswer, options),
      );
      return outcome.kind === "done" ? outcome.result : outcome;
    } catch (error) {
      if (error instanceof StatusError)
        return { kind: "errors", diagnostics: [statusProblem(this.#channel.name, error)] };
      throw error;
    }
  }

  #object(wire: DynamicValue | undefined, { block }: ResourceSchema): MappingValue {
    const value = wire && decodeValue(wire, impliedType(block), undefined, this.#channel.limits);
    if (value === undefined || !isMapping(value)) throw new ValueError("it gave no object");
    return value;
  }
}

function jsonText(node: JsonNode): string {
  switch (node.kind) {
    case "array":
      return `[${node.items.map(jsonText).join()}]`;
    case "object":
      return `{${node.members.map(({ key, value }) => `${jsonText(key)}:${jsonText(value)}`).join()}}`;
    case "number":
      return node.digits;
    case "null":
      return "null";
    case "string":
    case "bool":
      return JSON.stringify(node.value);
  }
}

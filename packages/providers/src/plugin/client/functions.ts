import type { CallResult, ProviderFunction } from "@tfwalk/core/providers/provider";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import type { LanguageLimits } from "@tfwalk/hcl/limits";
import { joinOrigins, type Origin } from "@tfwalk/hcl/values/origin";
import type { Value } from "@tfwalk/hcl/values/value";
import { refusalResult } from "../../sandbox/outcome";
import { decodeValue } from "../wire/decode-value";
import { encodeValue } from "../wire/encode-value";
import { methods } from "../wire/messages";
import { problemFromWire } from "../wire/problems";
import type { Decoded } from "../wire/protobuf";
import { argumentType, signatureFromWire, type Signature } from "../wire/signature";
import { StatusError } from "../wire/transport";
import type { ProviderProblem } from "@tfwalk/core/providers/problem";
import type { PluginConnection } from "./connection";

type Listing = Pick<Decoded<typeof methods.getFunctions.response>, "functions">;
export type Requester = Pick<PluginConnection, "request">;

/** The functions of one plugin. */
export class PluginFunctions {
  readonly offered = new Map<string, ProviderFunction>();
  readonly #plugin: Requester;
  readonly #limits: LanguageLimits;

  constructor(plugin: Requester, limits: LanguageLimits) {
    this.#plugin = plugin;
    this.#limits = limits;
  }

  /** Adds those of a schema, which OpenTofu prefers. Throws a ValueError for a malformed signature. */
  addFromSchema({ functions }: Listing): void {
    for (const { key: name, value } of functions) {
      const signature = signatureFromWire(value);
      this.offered.set(name, { ...signature, call: (args) => this.#call(name, signature, args) });
    }
  }

  /** Adds those that the plugin lists now. One that refuses to list any may still have some in its schema. */
  addListed(): Promise<ProviderProblem[]> {
    const listing = this.#plugin.request(methods.getFunctions, {}, ({ functions, diagnostics }) => {
      this.addFromSchema({ functions: functions.filter(({ key }) => !this.offered.has(key)) });
      return diagnostics.map(problemFromWire);
    });
    return unlessRefused(listing, []);
  }

  async #call(name: string, signature: Signature, values: readonly Value[]): Promise<CallResult> {
    const args = values.map((value, index) =>
      value.kind === "null" ? {} : encodeValue(value, argumentType(signature, index)),
    );
    const given = values.reduce<Origin | undefined>((all, { origin }) => joinOrigins(all, origin), undefined);
    const origin = given ?? { subject: `${name}()`, reason: "is unknown to its provider", offline: false };
    try {
      return await this.#plugin.request(methods.callFunction, { name, args }, ({ result, error }): CallResult => {
        if (error === undefined)
          return { kind: "value", value: decodeValue(result, signature.returns, origin, this.#limits) };
        return { kind: "error", message: error.text, argument: values[error.argument ?? -1] && error.argument };
      });
    } catch (error) {
      if (error instanceof StatusError) return { kind: "error", message: error.message };
      if (error instanceof Refusal) return refusalResult(error);
      throw error;
    }
  }
}

/** Gives `fallback` where the plugin answers with a gRPC error. */
export async function unlessRefused<Result>(answer: Promise<Result>, fallback: Result): Promise<Result> {
  try {
    return await answer;
  } catch (error) {
    if (error instanceof StatusError) return fallback;
    throw error;
  }
}

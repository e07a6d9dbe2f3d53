import type { ProviderFunction, ProviderParameter } from "@tfwalk/core/providers/provider";
import { dynamicType, type Type } from "@tfwalk/hcl/values/type";
import { decodeType } from "./decode-value";
import type { parameter, signature } from "./messages";
import type { Decoded, Draft } from "./protobuf";
import { encodeType } from "./schema";

export type Signature = Omit<ProviderFunction, "call">;

export function signatureToWire(fn: Signature): Draft<Decoded<typeof signature>> {
  const toWire = (one: ProviderParameter): Draft<Decoded<typeof parameter>> => ({ ...one, type: encodeType(one.type) });
  return {
    parameters: fn.parameters.map(toWire),
    variadic: fn.variadic && toWire(fn.variadic),
    returns: { type: encodeType(fn.returns) },
    summary: fn.description?.split("\n", 1)[0],
    description: fn.description,
    deprecation: fn.deprecation,
  };
}

export function signatureFromWire(wire: Decoded<typeof signature>): Signature {
  const fromWire = (one: Decoded<typeof parameter>): ProviderParameter => ({
    ...one,
    type: decodeType(one.type),
    description: one.description || undefined,
  });
  return {
    parameters: wire.parameters.map(fromWire),
    variadic: wire.variadic && fromWire(wire.variadic),
    returns: decodeType(wire.returns.type),
    description: wire.description || wire.summary || undefined,
    deprecation: wire.deprecation || undefined,
  };
}

export function argumentType({ parameters, variadic }: Signature, index: number): Type {
  return (parameters[index] ?? variadic)?.type ?? dynamicType;
}

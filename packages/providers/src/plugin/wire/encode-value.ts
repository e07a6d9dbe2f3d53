import { encode, ExtData } from "@msgpack/msgpack";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { compareNumbers, formatNumber, fromDouble, isInteger, toBigInt, toDouble } from "@tfwalk/hcl/values/number";
import type { Numeric } from "@tfwalk/hcl/values/number";
import { isCollectionType, type Type } from "@tfwalk/hcl/values/type";
import { typeToJson } from "@tfwalk/hcl/values/type-json";
import { isMapping, isSequence, type Bound, type UnknownValue, type Value } from "@tfwalk/hcl/values/value";
import { MAX_PREFIX_BYTES, REFINED, REFINEMENT_KEYS } from "./refinements";

const UNKNOWN = new ExtData(0, new Uint8Array(1));

/** Writes a value that fits `type`, where a tuple may stand for a list of blocks. */
export function encodeValue(value: Value, type: Type): { msgpack: Uint8Array } {
  return { msgpack: encode(toWire(value, type), { useBigInt64: true, maxDepth: Infinity }) };
}

function toWire(value: Value, type: Type | undefined): unknown {
  if (type === undefined) throw new ValueError("a value does not fit its declared type");
  if (type.kind === "dynamic" && value.type.kind !== "dynamic") {
    return [Buffer.from(JSON.stringify(typeToJson(value.type))), toWire(value, value.type)];
  }
  const element = isCollectionType(type) ? type.element : undefined;
  if (isSequence(value)) {
    return value.items.map((item, index) => toWire(item, type.kind === "tuple" ? type.elements[index] : element));
  }
  if (isMapping(value)) {
    const typeOf = (key: string): Type | undefined => (type.kind === "object" ? type.attributes.get(key) : element);
    return Object.fromEntries(Array.from(value.entries, ([key, item]) => [key, toWire(item, typeOf(key))]));
  }
  if (value.kind === "unknown") return unknownToWire(value);
  if (value.kind === "null") return null;
  return value.kind === "number" ? numberToWire(value.value) : value.value;
}

/** An integer or a float where one holds it exactly, and otherwise its digits. */
function numberToWire(number: Numeric): number | bigint | string {
  // The encoder would write a `number` beyond 32 bits as a float.
  if (typeof number === "number")
    return Math.abs(number) < 2 ** 31 || !Number.isFinite(number) ? number : BigInt(number);
  if (isInteger(number)) {
    const integer = toBigInt(number);
    return BigInt.asIntN(64, integer) === integer ? integer : formatNumber(number);
  }
  const float = toDouble(number);
  return compareNumbers(fromDouble(float), number) === 0 ? float : formatNumber(number);
}

function unknownToWire({ type, refinements }: UnknownValue): ExtData {
  if (type.kind === "dynamic") return UNKNOWN;
  const { notNull, prefix, lower, upper, minLength, maxLength } = refinements;
  const bound = (one: Bound | undefined): unknown => one && [numberToWire(one.value), one.inclusive];
  const entries = [
    [REFINEMENT_KEYS.isNull, notNull === true ? false : undefined],
    [REFINEMENT_KEYS.prefix, prefix === undefined || prefix === "" ? undefined : shortened(prefix)],
    [REFINEMENT_KEYS.lower, bound(lower)],
    [REFINEMENT_KEYS.upper, bound(upper)],
    [REFINEMENT_KEYS.minLength, minLength === 0 ? undefined : minLength],
    [REFINEMENT_KEYS.maxLength, maxLength === Infinity ? undefined : maxLength],
  ].filter(([, part]) => part !== undefined);
  if (entries.length === 0) return UNKNOWN;
  // The encoder writes no map with numbers for keys, so the one byte that opens a small map is written here.
  const parts = entries.flat().map((part) => encode(part, { useBigInt64: true }));
  return new ExtData(REFINED, Buffer.concat([Uint8Array.of(0x80 + entries.length), ...parts]));
}

function shortened(prefix: string): string {
  const { read } = new TextEncoder().encodeInto(prefix, new Uint8Array(MAX_PREFIX_BYTES));
  return prefix.slice(0, read);
}

import { decode, ExtData, type DecoderOptions } from "@msgpack/msgpack";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { parseJson } from "@tfwalk/hcl/syntax/json";
import { valueFromJson } from "@tfwalk/hcl/values/json";
import { PART_SIZE } from "@tfwalk/hcl/values/summary";
import { refinedUnknown } from "@tfwalk/hcl/values/unknown";
import { limitExceeded, type LanguageLimits } from "@tfwalk/hcl/limits";
import { convert } from "@tfwalk/hcl/values/convert";
import { NO_MARKS } from "@tfwalk/hcl/values/marks";
import { fromBigInt, fromDouble, parseNumber, toPrecision } from "@tfwalk/hcl/values/number";
import type { Origin } from "@tfwalk/hcl/values/origin";
import { normalise } from "@tfwalk/hcl/values/text";
import { isCollectionType, type Type } from "@tfwalk/hcl/values/type";
import { typeFromJson } from "@tfwalk/hcl/values/type-json";
import { withoutOptional } from "@tfwalk/hcl/values/type-measure";
import { describeType } from "@tfwalk/hcl/values/type-text";
import {
  boolValue,
  nullValue,
  NumberValue,
  numberValue,
  objectValue,
  stringValue,
  tupleValue,
  unknownValue,
  type Bound,
  type Value,
} from "@tfwalk/hcl/values/value";
import type { DynamicValue } from "./messages";
import { wellFormed } from "./protobuf";
import { REFINED, REFINEMENT_KEYS } from "./refinements";

type Limits = Pick<LanguageLimits, "nesting" | "valueSize">;

/** OpenTofu gives an integer from the wire this many bits, which shows when it is divided. */
const INTEGER_PRECISION = 64;

/** The decoder refuses the key `__proto__`, so each key is read with this before it. */
const KEY_PREFIX = ".";

const keyDecoder: DecoderOptions["keyDecoder"] = {
  canBeCached: () => true,
  decode: (bytes, offset, length) => KEY_PREFIX + Buffer.from(bytes.subarray(offset, offset + length)).toString(),
};

/** Throws a ValueError if it is malformed or does not fit `type`, and a Refusal at a limit. */
export function decodeValue(
  { msgpack, json }: DynamicValue,
  type: Type,
  origin: Origin | undefined,
  limits: Limits,
): Value {
  if (msgpack.length === 0 && json.length > 0) return decodeJson(json, type, limits);
  return new WireReader(origin, limits).read(msgpack.length === 0 ? null : unpack(msgpack), withoutOptional(type), 0);
}

function unpack(bytes: Uint8Array): unknown {
  const mapKeyConverter = (key: unknown): string | number =>
    typeof key === "string" || typeof key === "number" ? key : KEY_PREFIX + Buffer.from(key as Uint8Array).toString();
  return wellFormed("a value", () =>
    decode(bytes, { useBigInt64: true, keyDecoder, mapKeyConverter, maxArrayLength: bytes.length }),
  );
}

function decodeJson(json: Uint8Array, type: Type, limits: Limits): Value {
  if (json.length > limits.valueSize) throw limitExceeded("valueSize", limits.valueSize, "This value");
  const { node, diagnostics } = parseJson(new SourceFile("value", Buffer.from(json).toString()), limits);
  if (diagnostics[0]?.uncatchable === true) throw limitExceeded("nesting", limits.nesting, "This value");
  if (node === undefined) throw new ValueError("a value is malformed");
  return valueFromJson(node, type);
}

export function decodeType(json: string): Type {
  return typeFromJson(wellFormed("a type", (): unknown => JSON.parse(json)));
}

class WireReader {
  readonly #origin: Origin | undefined;
  readonly #limits: Limits;

  constructor(origin: Origin | undefined, limits: Limits) {
    this.#origin = origin;
    this.#limits = limits;
  }

  read(data: unknown, type: Type, depth: number): Value {
    const { nesting, valueSize } = this.#limits;
    if (depth > nesting) throw limitExceeded("nesting", nesting, "This value");
    const value = this.#readAny(data, type, depth);
    if (value === undefined) throw new ValueError(`a value is not the ${describeType(type)} that was declared`);
    if (value.size > valueSize) throw limitExceeded("valueSize", valueSize, "This value");
    return value;
  }

  #readAny(data: unknown, type: Type, depth: number): Value | undefined {
    if (data === null) return nullValue(type);
    if (data instanceof ExtData) return this.#readUnknown(data, type);
    switch (type.kind) {
      case "string": {
        const text = textOf(data);
        return text === undefined ? undefined : stringValue(text);
      }
      case "bool":
        return typeof data === "boolean" ? boolValue(data) : undefined;
      case "number":
        return readNumber(data);
      case "dynamic":
        return Array.isArray(data) ? this.#readTagged(data, depth) : undefined;
      case "list":
      case "set":
      case "tuple":
        return Array.isArray(data) ? this.#readItems(data, type, depth + 1) : undefined;
      case "map":
      case "object":
        return isWireMap(data) ? this.#readEntries(data, type, depth + 1) : undefined;
    }
  }

  #readUnknown({ type: code, data }: ExtData, type: Type): Value {
    if (code !== REFINED || type.kind === "dynamic" || !ArrayBuffer.isView(data))
      return unknownValue(type, this.#origin);
    const given = Object(unpack(data)) as Record<number, unknown>;
    const { isNull, prefix, lower, upper, minLength, maxLength } = REFINEMENT_KEYS;
    if (given[isNull] === true) return nullValue(type);
    const length = (key: number): number | undefined =>
      isCollectionType(type) && typeof given[key] === "number" ? given[key] : undefined;
    return refinedUnknown(type, this.#origin, {
      notNull: given[isNull] === false || undefined,
      prefix: type.kind === "string" ? textOf(given[prefix]) : undefined,
      lower: type.kind === "number" ? readBound(given[lower]) : undefined,
      upper: type.kind === "number" ? readBound(given[upper]) : undefined,
      // A list of one exact length is built item by item, so the length counts against the size limit.
      minLength: (length(minLength) ?? 0) < this.#limits.valueSize / PART_SIZE ? length(minLength) : undefined,
      maxLength: length(maxLength),
    });
  }

  #readTagged([tag, data, ...extra]: readonly unknown[], depth: number): Value | undefined {
    const json = textOf(tag);
    if (json === undefined || data === undefined || extra.length > 0) return undefined;
    const type = withoutOptional(decodeType(json));
    return this.read(data, type, type.kind === "dynamic" ? depth + 1 : depth);
  }

  #readItems(data: readonly unknown[], type: Type, depth: number): Value | undefined {
    if (type.kind === "tuple") {
      if (data.length !== type.elements.length) return undefined;
      return tupleValue(type.elements.map((element, index) => this.read(data[index], element, depth)));
    }
    if (!isCollectionType(type)) return undefined;
    return convert(tupleValue(data.map((item) => this.read(item, type.element, depth))), type);
  }

  #readEntries(data: object, type: Type, depth: number): Value | undefined {
    const entries = new Map<string, Value>();
    for (const [prefixed, item] of Object.entries(data)) {
      const key = normalise(prefixed.slice(KEY_PREFIX.length));
      const itemType = isCollectionType(type) ? type.element : type.kind === "object" && type.attributes.get(key);
      if (!itemType || !prefixed.startsWith(KEY_PREFIX)) return undefined;
      entries.set(key, this.read(item, itemType, depth));
    }
    if (type.kind !== "object") return convert(objectValue(entries), type);
    return entries.size === type.attributes.size ? objectValue(entries) : undefined;
  }
}

/** Some encoders write text as binary, which OpenTofu accepts. */
function textOf(data: unknown): string | undefined {
  if (typeof data === "string") return data;
  return ArrayBuffer.isView(data) ? Buffer.from(data as Uint8Array).toString() : undefined;
}

function readBound(data: unknown): Bound | undefined {
  const [limit, inclusive] = Array.isArray(data) ? (data as unknown[]) : [];
  const number = readNumber(limit);
  return number && { value: number.value, inclusive: inclusive === true };
}

function isWireMap(data: unknown): data is object {
  return Object.prototype.toString.call(data) === "[object Object]";
}

function readNumber(data: unknown): NumberValue | undefined {
  if (typeof data === "bigint" || (typeof data === "number" && Number.isSafeInteger(data))) {
    return new NumberValue(toPrecision(fromBigInt(BigInt(data)), INTEGER_PRECISION), NO_MARKS, INTEGER_PRECISION);
  }
  const number = typeof data === "number" ? fromDouble(data) : typeof data === "string" ? parseNumber(data) : undefined;
  return number === undefined ? undefined : numberValue(number);
}

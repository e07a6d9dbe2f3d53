import { decode, ExtData, type DecoderOptions } from "@msgpack/msgpack";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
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
  type Value,
} from "@tfwalk/hcl/values/value";
import type { DynamicValue } from "./messages";
import { wellFormed } from "./protobuf";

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
export function decodeValue({ msgpack, json }: DynamicValue, type: Type, origin: Origin, limits: Limits): Value {
  if (msgpack.length === 0 && json.length > 0) throw new ValueError("a value is JSON, and only MessagePack is read");
  const options = { useBigInt64: true, keyDecoder, maxArrayLength: msgpack.length };
  const data = msgpack.length === 0 ? null : wellFormed("a value", () => decode(msgpack, options));
  return new WireReader(origin, limits).read(data, withoutOptional(type), 0);
}

export function decodeType(json: string): Type {
  return typeFromJson(wellFormed("a type", (): unknown => JSON.parse(json)));
}

class WireReader {
  readonly #origin: Origin;
  readonly #limits: Limits;

  constructor(origin: Origin, limits: Limits) {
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
    if (data instanceof ExtData) return unknownValue(type, this.#origin);
    switch (type.kind) {
      case "string":
        return typeof data === "string" ? stringValue(data) : undefined;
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

  #readTagged([json, data, ...extra]: readonly unknown[], depth: number): Value | undefined {
    if (!ArrayBuffer.isView(json) || data === undefined || extra.length > 0) return undefined;
    const type = withoutOptional(decodeType(Buffer.from(json as Uint8Array).toString()));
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

function isWireMap(data: unknown): data is object {
  return Object.prototype.toString.call(data) === "[object Object]";
}

function readNumber(data: unknown): Value | undefined {
  if (typeof data === "bigint" || (typeof data === "number" && Number.isSafeInteger(data))) {
    return new NumberValue(toPrecision(fromBigInt(BigInt(data)), INTEGER_PRECISION), NO_MARKS, INTEGER_PRECISION);
  }
  const number = typeof data === "number" ? fromDouble(data) : typeof data === "string" ? parseNumber(data) : undefined;
  return number === undefined ? undefined : numberValue(number);
}

import { ValueError } from "../diagnostics/failure";
import { limitExceeded, type LanguageLimits } from "../limits";
import { formatNumber, fromBigInt, parseNumber, type Numeric } from "./number";
import { PART_SIZE } from "./summary";
import { normalise } from "./text";
import { boolValue, nullValue, numberValue, objectValue, stringValue, tupleValue, type Value } from "./value";

/** A number that a JavaScript number would not print faithfully. */
export class ExactNumber {
  /** All of its decimal digits, with no exponent. */
  readonly digits: string;

  constructor(digits: string) {
    this.digits = digits;
  }

  /** The nearest JavaScript number. */
  valueOf(): number {
    return Number(this.digits);
  }

  toString(): string {
    return this.digits;
  }

  /** A string, since `JSON.stringify` has no way to write the digits bare. */
  toJSON(): string {
    return this.digits;
  }
}

export type Data = null | boolean | number | ExactNumber | string | readonly Data[] | { readonly [key: string]: Data };

type DataLimits = Pick<LanguageLimits, "nesting" | "valueSize">;

/** Arrays become tuples, and plain objects become objects. `undefined` is null. */
export function valueFromData(data: unknown, limits: DataLimits): Value {
  return new DataReader(limits).read(data);
}

class DataReader {
  readonly #limits: DataLimits;
  /** Undefined while its parts are being read. A part that appears many times is read once. */
  readonly #seen = new Map<object, Value | undefined>();

  constructor(limits: DataLimits) {
    this.#limits = limits;
  }

  read(data: unknown, depth = 0): Value {
    const value = this.#readAny(data, depth);
    if (value.size > this.#limits.valueSize) throw limitExceeded("valueSize", this.#limits.valueSize, "This value");
    return value;
  }

  #readAny(data: unknown, depth: number): Value {
    if (data === null || data === undefined) return nullValue();
    if (typeof data === "string") return stringValue(data);
    if (typeof data === "boolean") return boolValue(data);
    if (typeof data === "bigint") return numberValue(fromBigInt(data));
    if (typeof data === "number" || data instanceof ExactNumber) return numberValue(numberFromData(data));
    if (typeof data !== "object") throw new ValueError(`a ${typeof data} cannot be a value`);
    const earlier = this.#seen.get(data);
    if (earlier === undefined && this.#seen.has(data)) throw new ValueError("a value cannot contain itself");
    if (depth + (earlier?.depth ?? 1) > this.#limits.nesting)
      throw limitExceeded("nesting", this.#limits.nesting, "This value");
    if (earlier !== undefined) return earlier;
    this.#seen.set(data, undefined);
    const value = this.#readParts(data, depth + 1);
    this.#seen.set(data, value);
    return value;
  }

  #readParts(data: object, depth: number): Value {
    if (Array.isArray(data)) {
      if (data.length * PART_SIZE > this.#limits.valueSize)
        throw limitExceeded("valueSize", this.#limits.valueSize, "This value");
      return tupleValue(Array.from(data, (item) => this.read(item, depth)));
    }
    // The tag, unlike `instanceof`, also recognises an object from another realm, such as a test's sandbox.
    const tag = Object.prototype.toString.call(data).slice("[object ".length, -1);
    if (tag !== "Object") throw new ValueError(`a ${tag} cannot be a value; use a plain object, an array or a string`);
    return objectValue(new Map(Object.entries(data).map(([key, entry]) => [normalise(key), this.read(entry, depth)])));
  }
}

/** By its digits, so that 0.1 in JavaScript is the 0.1 of a configuration. */
function numberFromData(data: number | ExactNumber): Numeric {
  if (data === Infinity || data === -Infinity) return data;
  const number = parseNumber(String(data));
  if (number === undefined) throw new ValueError("NaN cannot be a value");
  return number;
}

/** Ignores marks. Throws a ValueError if any part is unknown. */
export function valueToData(value: Value): Data {
  switch (value.kind) {
    case "unknown":
      throw new ValueError("the value is not known yet");
    case "null":
      return null;
    case "string":
    case "bool":
      return value.value;
    case "number":
      return numberToData(value.value);
    case "list":
    case "set":
    case "tuple":
      return value.items.map(valueToData);
    case "map":
    case "object":
      return Object.fromEntries([...value.entries].map(([key, entry]) => [key, valueToData(entry)]));
  }
}

function numberToData(number: Numeric): number | ExactNumber {
  // Adding 0 turns -0 into 0, as a plan file does.
  if (typeof number === "number") return number + 0;
  const digits = formatNumber(number);
  return String(Number(digits)) === digits ? Number(digits) : new ExactNumber(digits);
}

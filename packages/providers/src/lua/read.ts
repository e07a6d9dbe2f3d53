import type { Limits } from "@tfwalk/core/limits";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { limitExceeded } from "@tfwalk/hcl/limits";
import { typesEqual } from "@tfwalk/hcl/values/equality";
import { formatNumber, fromBigInt, fromDouble, type Numeric } from "@tfwalk/hcl/values/number";
import { PART_SIZE } from "@tfwalk/hcl/values/summary";
import {
  boolValue,
  listValue,
  nullValue,
  numberValue,
  objectValue,
  stringValue,
  tupleValue,
  type Value,
} from "@tfwalk/hcl/values/value";
import { tooDeep } from "../sandbox/watchdog";
import { LuaType } from "./c-api";
import type { LuaMachine } from "./machine";

type Entry = readonly [key: Value, value: Value];

/** Reads the value on top of the stack. It ignores metatables, so it runs none of the script's code. */
export function readValue(machine: LuaMachine, limits: Limits): Value {
  return new Reader(machine, limits).read(-1);
}

class Reader {
  readonly #machine: LuaMachine;
  readonly #limits: Limits;
  /** By address, so that a shared table is read once. One that is still being read has no value yet. */
  readonly #tables = new Map<number, Value | undefined>();
  #size = 0;
  #depth = 0;

  constructor(machine: LuaMachine, limits: Limits) {
    this.#machine = machine;
    this.#limits = limits;
  }

  read(index: number): Value {
    const { api, state } = this.#machine;
    switch (api.lua_type(state, index)) {
      case LuaType.nil:
        return nullValue();
      case LuaType.boolean:
        return boolValue(api.lua_toboolean(state, index) !== 0);
      case LuaType.number:
        return numberValue(this.#readNumber(index));
      case LuaType.string:
        return stringValue(this.#readText(index));
      case LuaType.table:
        return this.#readTable(api.lua_gettop(state) + index + 1);
      default:
        throw new ValueError("the result holds a function; return only strings, numbers, booleans and tables");
    }
  }

  #readNumber(index: number): Numeric {
    const { api, state } = this.#machine;
    if (api.lua_isinteger(state, index) !== 0) return fromBigInt(api.lua_tointegerx(state, index, 0));
    const float = api.lua_tonumberx(state, index, 0);
    if (Number.isNaN(float)) throw new ValueError("the result holds NaN, which is not a number");
    return fromDouble(float);
  }

  #readText(index: number): string {
    const text = this.#machine.readText(index);
    if (text === undefined) {
      throw new ValueError("the result holds a string that is not UTF-8; to cut text, find the place with utf8.offset");
    }
    this.#count(text.length);
    return text;
  }

  #readTable(index: number): Value {
    const address = this.#machine.api.lua_topointer(this.#machine.state, index);
    const known = this.#tables.get(address);
    if (known !== undefined) {
      this.#count(known.size);
      this.#checkDepth(this.#depth + known.depth);
      return known;
    }
    if (this.#tables.has(address)) throw new ValueError("the result is a table that holds itself");
    this.#tables.set(address, undefined);
    this.#checkDepth(++this.#depth);
    const entries = this.#readEntries(index);
    this.#depth--;
    const value = asSequence(entries) ?? asObject(entries);
    this.#tables.set(address, value);
    return value;
  }

  #readEntries(table: number): Entry[] {
    const { api, state } = this.#machine;
    if (api.lua_checkstack(state, 3) === 0) throw tooDeep("This result");
    const entries: Entry[] = [];
    this.#machine.forEachEntry(table, () => {
      this.#count(PART_SIZE);
      entries.push([this.read(-2), this.read(-1)]);
    });
    return entries;
  }

  #count(size: number): void {
    this.#size += size;
    if (this.#size > this.#limits.valueSize) throw limitExceeded("valueSize", this.#limits.valueSize, "This result");
  }

  #checkDepth(depth: number): void {
    if (depth > this.#limits.nesting) throw limitExceeded("nesting", this.#limits.nesting, "This result");
  }
}

/** A table whose keys run from 1, or from 0, without a gap. */
function asSequence(entries: readonly Entry[]): Value | undefined {
  const base = entries.some(([key]) => key.kind === "number" && key.value === 0) ? 0 : 1;
  const items = new Array<Value>(entries.length);
  for (const [key, value] of entries) {
    if (key.kind !== "number" || typeof key.value !== "number") return undefined;
    if (key.value < base || key.value >= base + entries.length) return undefined;
    items[key.value - base] = value;
  }
  const type = items[0]?.type;
  const uniform = type !== undefined && items.every((item) => typesEqual(item.type, type));
  return uniform ? listValue(type, items) : tupleValue(items);
}

function asObject(entries: readonly Entry[]): Value {
  const attributes = new Map(entries.map(([key, value]) => [keyText(key), value]));
  if (attributes.size < entries.length) {
    throw new ValueError('the result has a table with two keys that are the same as text, such as 1 and "1"');
  }
  return objectValue(attributes);
}

function keyText(key: Value): string {
  if (key.kind === "string") return key.value;
  if (key.kind === "number") return formatNumber(key.value);
  if (key.kind === "bool") return String(key.value);
  throw new ValueError("the result has a table as a key; use strings or numbers as keys");
}

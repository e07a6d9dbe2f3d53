import { isInteger, toBigInt, toDouble, type Numeric } from "@tfwalk/hcl/values/number";
import { isSequence, type Value } from "@tfwalk/hcl/values/value";
import { tooDeep } from "../sandbox/watchdog";
import type { LuaMachine } from "./machine";

/** Pushes a wholly known value. Sequences are numbered from 1. */
export function pushValue(machine: LuaMachine, value: Value, toFloat: (number: Numeric) => number): void {
  const { api, state } = machine;
  if (api.lua_checkstack(state, 3) === 0) throw tooDeep("This call");
  if (value.kind === "null" || value.kind === "unknown") api.lua_pushnil(state);
  else if (value.kind === "bool") api.lua_pushboolean(state, Number(value.value));
  else if (value.kind === "string") machine.pushText(value.value);
  else if (value.kind === "number") {
    const integer = asLuaInteger(value.value);
    if (integer === undefined) api.lua_pushnumber(state, toFloat(value.value));
    else api.lua_pushinteger(state, integer);
  } else if (isSequence(value)) {
    api.lua_createtable(state, value.items.length, 0);
    let key = 0n;
    for (const item of value.items) {
      pushValue(machine, item, toFloat);
      api.lua_rawseti(state, -2, ++key);
    }
  } else {
    api.lua_createtable(state, 0, value.entries.size);
    for (const [key, item] of value.entries) {
      machine.pushText(key);
      pushValue(machine, item, toFloat);
      api.lua_rawset(state, -3);
    }
  }
}

function asLuaInteger(number: Numeric): bigint | undefined {
  if (Math.abs(toDouble(number)) > 2 ** 63 || !isInteger(number)) return undefined;
  const integer = toBigInt(number);
  return BigInt.asIntN(64, integer) === integer ? integer : undefined;
}

import { LuaType } from "./c-api";
import { addHook } from "./instantiate";
import { Slot, type LuaMachine } from "./machine";

const HOOK_CALLS_AND_COUNT = 0b1001;
const COUNT_EVENT = 3;
const INSTRUCTIONS_PER_EVENT = 32;
const MAX_EVENTS = 1000;
/** The most arguments, or items of a table, that a built-in function may get. */
const MAX_OPERANDS = 16;

const NOT_QUICK = new Error("not quick");

/**
 * Runs short calls without the watchdog's thread, which costs many times what such a call does. A hook watches
 * instead. It cannot see into a C function, so it gives up before any that is not known to end soon, such as a
 * pattern match. Calls are pure, so one that was given up can simply be run again under the watchdog.
 */
export class QuickRunner {
  readonly #machine: LuaMachine;
  readonly #hook: number;
  readonly #linearBuiltins: ReadonlySet<number>;
  readonly #tableBuiltins: ReadonlySet<number>;
  /** The option that makes `lua_getinfo` push the running function. */
  readonly #pushFunction: number;
  #events = 0;
  #checkTime: (() => void) | undefined;

  /** Allocates, so it must be made before the machine's first snapshot. */
  constructor(machine: LuaMachine) {
    this.#machine = machine;
    this.#linearBuiltins = functionPointers(machine, Slot.linearBuiltins);
    this.#tableBuiltins = functionPointers(machine, Slot.tableBuiltins);
    this.#pushFunction = machine.allocate("f");
    this.#hook = addHook(machine.api, (_, record) => {
      this.#checkTime?.();
      if (++this.#events > MAX_EVENTS || !this.#endsSoon(record)) throw NOT_QUICK;
    });
  }

  /** Gives undefined if `work` was given up. Either way, restore the machine before its next use. */
  attempt<T>(work: () => T, checkTime: () => void): T | undefined {
    this.#events = 0;
    this.#checkTime = checkTime;
    this.#machine.api.lua_sethook(this.#machine.state, this.#hook, HOOK_CALLS_AND_COUNT, INSTRUCTIONS_PER_EVENT);
    try {
      return work();
    } catch (error) {
      if (error === NOT_QUICK) return undefined;
      throw error;
    }
  }

  #endsSoon(record: number): boolean {
    const { api, state, bytes } = this.#machine;
    if (bytes.readInt32LE(record) === COUNT_EVENT) return true;
    api.lua_getinfo(state, this.#pushFunction, record);
    const builtin = api.lua_tocfunction(state, -1);
    this.#machine.pop();
    if (builtin === 0) return true;
    if (this.#linearBuiltins.has(builtin)) return api.lua_gettop(state) <= MAX_OPERANDS;
    return (
      this.#tableBuiltins.has(builtin) &&
      api.lua_type(state, 1) === LuaType.table &&
      api.lua_rawlen(state, 1) <= MAX_OPERANDS &&
      api.lua_getmetatable(state, 1) === 0
    );
  }
}

function functionPointers(machine: LuaMachine, table: number): Set<number> {
  const pointers = new Set<number>();
  machine.forEachEntry(table, () => pointers.add(machine.api.lua_tocfunction(machine.state, -1)));
  return pointers;
}

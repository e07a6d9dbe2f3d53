import type { Limits } from "@tfwalk/core/limits";
import type { ProviderContext } from "@tfwalk/core/providers/provider";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { toDouble, type Numeric } from "@tfwalk/hcl/values/number";
import { isMapping, type Value } from "@tfwalk/hcl/values/value";
import type { Snapshot } from "../sandbox/snapshot";
import { floatConverter } from "../sandbox/warnings";
import { Watchdog } from "../sandbox/watchdog";
import { LuaType } from "./c-api";
import { LuaMachine, Slot } from "./machine";
import { pushValue } from "./push";
import { QuickRunner } from "./quick-run";
import { readValue } from "./read";

export interface ScriptFunction {
  readonly name: string;
  /** Where the script defines it, or 0. */
  readonly line: number;
  readonly call: (args: readonly Value[]) => Value;
}

/** Runs Lua within the limits, each call from a fresh state. A failure is a ValueError or a Refusal. */
export class LuaRuntime {
  readonly #limits: Limits;
  readonly #toFloat: (number: Numeric) => number;
  readonly #watchdog: Watchdog;
  readonly #machine: LuaMachine;
  readonly #quick: QuickRunner;
  readonly #blank: Snapshot;

  constructor(context: ProviderContext) {
    this.#limits = context.limits;
    this.#toFloat = floatConverter(context);
    this.#watchdog = new Watchdog(context.limits);
    this.#machine = new LuaMachine(context.limits);
    this.#quick = new QuickRunner(this.#machine);
    this.#blank = this.#machine.snapshot();
  }

  /** Runs a script once, and gives the global functions that it defined. */
  load(script: string): ScriptFunction[] {
    const machine = this.#machine;
    const lines = this.#watchdog.run(() => {
      machine.restore(this.#blank);
      machine.pushChunk(script, "script");
      machine.call(0);
      machine.api.lua_pushvalue(machine.state, Slot.listFunctions);
      machine.call(0);
      return readValue(machine, this.#limits);
    });
    const loaded = machine.snapshot();
    return Array.from(isMapping(lines) ? lines.entries : [], ([name, line]) => ({
      name,
      line: line.kind === "number" ? toDouble(line.value) : 0,
      call: (args) =>
        this.#call(loaded, args, () => {
          machine.pushText(name);
          machine.api.lua_rawget(machine.state, Slot.globals);
        }),
    }));
  }

  /** Calls the function that `code` returns. It sees nothing of a loaded script. */
  exec(code: string, args: readonly Value[]): Value {
    const machine = this.#machine;
    return this.#call(this.#blank, args, () => {
      machine.pushChunk(code, "exec");
      machine.call(0);
      if (machine.api.lua_type(machine.state, -1) !== LuaType.function) {
        throw new ValueError("the code must return the function to call, as in: return function(x) return x end");
      }
    });
  }

  #call(start: Snapshot, args: readonly Value[], pushFunction: () => void): Value {
    const machine = this.#machine;
    const work = (): Value => {
      pushFunction();
      for (const argument of args) pushValue(machine, argument, this.#toFloat);
      machine.call(args.length);
      return readValue(machine, this.#limits);
    };
    const quickResult = this.#watchdog.runBounded((checkTime) => {
      machine.restore(start);
      return this.#quick.attempt(work, checkTime);
    });
    if (quickResult !== undefined) return quickResult;
    machine.restore(start);
    return this.#watchdog.run(work);
  }
}

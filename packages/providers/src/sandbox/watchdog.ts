import { createContext, Script } from "node:vm";
import type { Limits } from "@tfwalk/core/limits";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { lazy } from "@tfwalk/hcl/lazy";
import { limitExceeded } from "@tfwalk/hcl/limits";

// Only node:vm can stop WebAssembly from outside. It serves as a timer here: no user's code runs in this context.
const timer = lazy(() => ({ script: new Script("work()"), context: createContext() }));

/** Keeps one provider's scripts to the time limit. Its methods throw a ValueError or a Refusal, and nothing else. */
export class Watchdog {
  readonly #limits: Limits;
  /** Milliseconds spent on refused work. Past the limit all is refused, so a hundred endless calls cost one wait. */
  #wasted = 0;
  #lastRefusal: Refusal | undefined;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** Stops `work` wherever it is when the time is up. That costs a thread for each run. */
  run<T>(work: () => T): T {
    const { script, context } = timer();
    const timeout = Math.min(Math.max(1, Math.ceil(this.#limits.scriptTime)), 2 ** 31 - 1);
    return this.runBounded(() => {
      context.work = work;
      return script.runInContext(context, { timeout, displayErrors: false }) as T;
    });
  }

  /** For work that ends by itself, or keeps calling `checkTime`. */
  runBounded<T>(work: (checkTime: () => void) => T): T {
    if (this.#lastRefusal !== undefined && this.#wasted >= this.#limits.scriptTime) throw this.#lastRefusal;
    const start = performance.now();
    try {
      return work(() => {
        if (performance.now() - start > this.#limits.scriptTime) throw this.#outOfTime();
      });
    } catch (error) {
      if (error instanceof ValueError) throw error;
      this.#lastRefusal = error instanceof Refusal ? error : this.#afterInterruption(error);
      this.#wasted += performance.now() - start;
      throw this.#lastRefusal;
    }
  }

  /** The engine was stopped halfway through its own code, so it is not used again. */
  #afterInterruption(error: unknown): Refusal {
    // These errors may come from another realm, where instanceof fails.
    const { code, name } = error as NodeJS.ErrnoException;
    this.#wasted = Infinity;
    if (code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return this.#outOfTime();
    if (name === "RangeError") return tooDeep("A script of this provider");
    return new Refusal(
      "Script engine failed",
      `The engine that runs this provider's scripts stopped: ${String(error)}`,
    );
  }

  #outOfTime(): Refusal {
    const what = "A script of this provider was stopped, as its time in milliseconds";
    return limitExceeded("scriptTime", this.#limits.scriptTime, what);
  }
}

export function outOfMemory(limits: Limits): Refusal {
  return limitExceeded("scriptMemory", limits.scriptMemory, "The memory of a script, in bytes,");
}

export function tooDeep(what: string): Refusal {
  return new Refusal(
    "Limit exceeded: script stack",
    `${what} nests calls or data too deeply. Look for recursion that does not end, or use a loop instead.`,
  );
}

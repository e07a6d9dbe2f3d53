import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { LanguageLimits } from "@tfwalk/hcl/limits";
import { noteProgress, outOfTime, timeLeft } from "@tfwalk/hcl/run-clock";

export interface Stop {
  readonly status: "halted" | "aborted";
  readonly diagnostic: Diagnostic;
}

/** How long the walk may keep the event loop from signals and progress timers. */
const TIME_SLICE_MS = 20;
/** An expression cannot pause. Once it has run this much past its slice, the calls that it has left are put off. */
const OVERDUE_MS = 1000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Whether the walk should go on. It stops for the caller's signal, for a hook, or when the run's time is up. */
export class Cancellation {
  readonly #controller = new AbortController();
  readonly #outer: AbortSignal | undefined;
  readonly #limits: LanguageLimits;
  readonly #stopped: Promise<void>;
  #stop: Stop | undefined;
  #sliceEnd = 0;
  #pause: Promise<void> | undefined;

  constructor(outer: AbortSignal | undefined, limits: LanguageLimits) {
    this.#limits = limits;
    this.#outer = outer;
    this.#stopped = new Promise((resolve) => {
      this.signal.addEventListener("abort", () => {
        resolve();
      });
    });
    if (outer?.aborted === true) this.#abort();
    outer?.addEventListener("abort", this.#abort);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get stop(): Stop | undefined {
    return this.#stop;
  }

  isStopped(): boolean {
    return this.#stop !== undefined;
  }

  halt(detail: string): void {
    this.#end({ status: "halted", diagnostic: error("Walk halted", detail) });
  }

  /** Waits for `work`, but no longer than the walk goes on: a provider or a hook may never answer. */
  async until(work: Promise<unknown>): Promise<void> {
    const left = timeLeft(this.#limits);
    const expire = (): void => this.#end({ status: "aborted", diagnostic: outOfTime(this.#limits).at(undefined) });
    const timer = left > LONGEST_TIMER_MS ? undefined : setTimeout(expire, Math.max(left, 0));
    try {
      await Promise.race([work, this.#stopped]);
    } finally {
      clearTimeout(timer);
    }
  }

  /** A promise to await once the time slice is spent. All share it, or the others would keep the loop blocked. */
  pause(): Promise<void> | undefined {
    if (this.#pause === undefined && Date.now() >= this.#sliceEnd) {
      this.#pause = new Promise((resolve) => {
        setImmediate(() => {
          noteProgress();
          this.#sliceEnd = Date.now() + TIME_SLICE_MS;
          this.#pause = undefined;
          resolve();
        });
      });
    }
    return this.#pause;
  }

  isOverdue(): boolean {
    return Date.now() >= this.#sliceEnd + OVERDUE_MS;
  }

  dispose(): void {
    this.#outer?.removeEventListener("abort", this.#abort);
  }

  readonly #abort = (): void => {
    const detail = "The walk was stopped before its end, so the result is incomplete.";
    this.#end({ status: "aborted", diagnostic: error("Operation cancelled", detail) });
  };

  #end(stop: Stop): void {
    this.#stop ??= stop;
    this.#controller.abort();
  }
}

import type { Cancellation } from "./cancellation";
import type { Notes } from "./notes";

/** Unwinds a node when the walk stops in the middle of it. */
export class Interrupted extends Error {}

/**
 * Runs synchronous evaluation that may need an answer from another process. Such a call yields an unknown and names
 * the promise of its answer. That pass is dropped, and runs again once the answer is there.
 */
export class Passes {
  readonly #notes: Notes;
  readonly #cancellation: Cancellation;
  #awaited: Set<Promise<unknown>> | undefined;

  constructor(notes: Notes, cancellation: Cancellation) {
    this.#notes = notes;
    this.#cancellation = cancellation;
  }

  /** Says that the pass under way lacks `answer`. */
  waitFor(answer: Promise<unknown>): void {
    (this.#awaited ??= new Set()).add(answer);
  }

  /** Whatever `pass` stores must be safe to store again. */
  async map<Item, Result>(items: readonly Item[], pass: (item: Item) => Result): Promise<Result[]> {
    const results = new Array<Result>(items.length);
    let remaining = items.map((_, at) => at);
    for (;;) {
      const dropped: number[] = [];
      const answers: Promise<unknown>[] = [];
      for (const at of remaining) {
        const pause = this.#cancellation.pause();
        if (pause !== undefined) await pause;
        const mark = this.#notes.mark();
        this.#throwIfStopped();
        results[at] = pass(items[at] as Item);
        this.#throwIfStopped();
        if (this.#awaited === undefined) continue;
        for (const answer of this.#awaited) answers.push(answer);
        this.#awaited = undefined;
        this.#notes.rollBack(mark);
        dropped.push(at);
      }
      if (dropped.length === 0) return results;
      await Promise.all(answers);
      remaining = dropped;
    }
  }

  async run<Result>(pass: () => Result): Promise<Result> {
    const [result] = await this.map([undefined], pass);
    return result as Result;
  }

  #throwIfStopped(): void {
    if (this.#cancellation.isStopped()) throw new Interrupted();
  }
}

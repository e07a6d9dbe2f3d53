import type { Cancellation } from "./cancellation";
import type { Notes } from "./notes";

/** Unwinds a node when the walk stops in the middle of it. */
export class Interrupted extends Error {}

type Answers = ReadonlySet<Promise<unknown>>;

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

  /** Whatever `pass` stores must be safe to store again. Most work needs no waiting, and then there is no promise. */
  map<Item, Result>(items: readonly Item[], pass: (item: Item) => Result): Result[] | Promise<Result[]> {
    const results = new Array<Result>(items.length);
    for (let at = 0; at < items.length; at++) {
      const mayRun = this.#cancellation.pause() === undefined;
      const answers = mayRun ? this.#attempt(items, pass, results, at) : undefined;
      if (!mayRun || answers !== undefined) return this.#finish(items, pass, results, at, answers);
    }
    return results;
  }

  /** Goes on from `first`, which has either not run yet, or was dropped for lack of `lacking`. */
  async #finish<Item, Result>(
    items: readonly Item[],
    pass: (item: Item) => Result,
    results: Result[],
    first: number,
    lacking: Answers | undefined,
  ): Promise<Result[]> {
    let remaining = [...items.keys()].slice(lacking === undefined ? first : first + 1);
    let dropped = lacking === undefined ? [] : [first];
    let answers = [...(lacking ?? [])];
    for (;;) {
      for (const at of remaining) {
        // The node that paused first goes on first, and to its end. Taking turns would defeat the reuse of results.
        while (this.#cancellation.pause() !== undefined) await this.#cancellation.pause();
        const awaited = this.#attempt(items, pass, results, at);
        if (awaited === undefined) continue;
        for (const answer of awaited) answers.push(answer);
        dropped.push(at);
      }
      if (dropped.length === 0) return results;
      await Promise.all(answers);
      [remaining, dropped, answers] = [dropped, [], []];
    }
  }

  /** Gives the answers that the pass lacked, if any. */
  #attempt<Item, Result>(
    items: readonly Item[],
    pass: (item: Item) => Result,
    results: Result[],
    at: number,
  ): Answers | undefined {
    const mark = this.#notes.mark();
    if (this.#cancellation.isStopped()) throw new Interrupted();
    results[at] = pass(items[at] as Item);
    if (this.#cancellation.isStopped()) throw new Interrupted();
    const awaited = this.#awaited;
    if (awaited === undefined) return undefined;
    this.#awaited = undefined;
    this.#notes.rollBack(mark);
    return awaited;
  }

  async run<Result>(pass: () => Result): Promise<Result> {
    const [result] = await this.map([undefined], pass);
    return result as Result;
  }
}

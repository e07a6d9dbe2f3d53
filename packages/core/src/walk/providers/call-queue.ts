import pLimit, { type LimitFunction } from "p-limit";
import type { Cancellation } from "../../evaluation/cancellation";
import { Interrupted, type Passes } from "../../evaluation/passes";
import { andThen, isPromise, type Eventually } from "../../promises";

/** The answers of one provider to one kind of request, and the promises of those that are under way. */
export type Memo<Answer> = Map<string, Answer | Promise<void>>;

/** Asks providers each question once, with no more requests in flight than the walk's parallelism. */
export class CallQueue {
  readonly #limit: LimitFunction;
  readonly #passes: Passes;
  readonly #cancellation: Cancellation;

  constructor(parallelism: number, passes: Passes, cancellation: Cancellation) {
    this.#limit = pLimit(parallelism);
    this.#passes = passes;
    this.#cancellation = cancellation;
  }

  /** Undefined where the answer is not there yet: the pass under way is then dropped, and run again once it is. */
  ask<Answer extends object>(
    memo: Memo<Answer>,
    key: string,
    request: () => Answer | Promise<Answer>,
  ): Answer | undefined {
    let known = memo.get(key);
    if (known === undefined) {
      known = this.#start(request, (answer) => memo.set(key, answer));
      memo.set(key, known);
    }
    if (!(known instanceof Promise)) return known;
    this.#passes.waitFor(known);
    return undefined;
  }

  /** Runs work that waits for another process, with a slot for each item. Rejects with Interrupted after a stop. */
  map<Item, Result>(items: readonly Item[], work: (item: Item) => Eventually<Result>): Promise<Result[]> {
    return this.#limit.map(items, (item) => this.#runInTime(item, work));
  }

  /** Runs work of this process, one item after another. Throws Interrupted after a stop, or rejects with it. */
  forEach<Item>(items: readonly Item[], work: (item: Item) => Eventually<void>): Eventually<void> {
    for (let at = 0; at < items.length; at++) {
      const running = this.#runInTime(items[at] as Item, work);
      if (running !== undefined) return this.#finishEach(running, items.slice(at + 1), work);
    }
    return undefined;
  }

  async #finishEach<Item>(
    first: Promise<void>,
    rest: readonly Item[],
    work: (item: Item) => Eventually<void>,
  ): Promise<void> {
    await first;
    for (const item of rest) {
      const running = this.#runInTime(item, work);
      if (running !== undefined) await running;
    }
  }

  #runInTime<Item, Result>(item: Item, work: (item: Item) => Eventually<Result>): Eventually<Result> {
    return andThen(this.#cancellation.pause(), () => {
      if (this.#cancellation.isStopped()) throw new Interrupted();
      return work(item);
    });
  }

  #start<Answer>(request: () => Answer | Promise<Answer>, store: (answer: Answer) => unknown): Answer | Promise<void> {
    const limit = this.#limit;
    if (limit.activeCount + limit.pendingCount >= limit.concurrency || this.#cancellation.isOverdue()) {
      return limit(async () => {
        // The slots share a pause, and the first to wake can spend the new slice.
        while (this.#cancellation.pause() !== undefined) await this.#cancellation.pause();
        if (!this.#cancellation.isStopped()) store(await request());
      });
    }
    // Only the answer shows whether a request is synchronous, so it starts now and takes its slot afterwards.
    const answer = request();
    if (!isPromise(answer)) return answer;
    return limit(async () => {
      store(await answer);
    });
  }
}

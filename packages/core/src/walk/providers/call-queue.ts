import pLimit, { type LimitFunction } from "p-limit";
import type { Cancellation } from "../../evaluation/cancellation";
import { Interrupted, type Passes } from "../../evaluation/passes";
import { isPromise } from "../../promises";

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

  /** Runs work for each item, with a slot each where it waits for another process. Throws Interrupted after a stop. */
  async map<Item, Result>(
    items: readonly Item[],
    isRemote: boolean,
    work: (item: Item) => Promise<Result>,
  ): Promise<Result[]> {
    const run = (item: Item): Promise<Result> => {
      if (this.#cancellation.isStopped()) throw new Interrupted();
      return work(item);
    };
    const runInTime = (item: Item): Promise<Result> => this.#cancellation.pause()?.then(() => run(item)) ?? run(item);
    if (isRemote) return this.#limit.map(items, runInTime);
    const results = new Array<Result>(items.length);
    for (let at = 0; at < items.length; at++) results[at] = await runInTime(items[at] as Item);
    return results;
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

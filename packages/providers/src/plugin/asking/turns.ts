/** Requests of one group run together. A symbol makes a group of its own. */
export type Group = string | symbol;

/** One answer usually leads to the next request of its group, and a change of group costs a cloud provider 100 ms. */
const LINGER_MS = 3;

/** Lets the requests of one group at a time use a process. */
export class Turns {
  readonly #waiting = new Map<Group, (() => void)[]>();
  #current: Group | undefined;
  #running = 0;
  #lingering: NodeJS.Timeout | undefined;

  async take<Result>(group: Group, work: () => Promise<Result>): Promise<Result> {
    if (this.#current === undefined || this.#current === group) {
      clearTimeout(this.#lingering);
      this.#current = group;
      this.#running++;
    } else {
      const queue = this.#waiting.get(group) ?? [];
      this.#waiting.set(group, queue);
      await new Promise<void>((resolve) => queue.push(resolve));
    }
    try {
      return await work();
    } finally {
      if (--this.#running === 0) this.#end(group);
    }
  }

  #end(group: Group): void {
    if (typeof group === "symbol" || this.#waiting.size === 0) this.#admitNext();
    else this.#lingering = setTimeout(() => this.#admitNext(), LINGER_MS);
  }

  #admitNext(): void {
    const [[group, queue] = [undefined, []]] = this.#waiting;
    if (group !== undefined) this.#waiting.delete(group);
    this.#current = group;
    this.#running = queue.length;
    for (const admit of queue) admit();
  }
}

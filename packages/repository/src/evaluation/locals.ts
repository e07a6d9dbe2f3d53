import { stepName, traversalsIn } from "@tfwalk/core/decoding/names";
import type { Expression } from "@tfwalk/hcl/syntax/ast";

/** Computes each local once, and only when it is needed. */
export class Locals<Result extends object> {
  readonly #find: (name: string) => Expression | undefined;
  readonly #compute: (expression: Expression) => Result;
  readonly #settled = new Map<string, Result | "waiting">();

  constructor(find: (name: string) => Expression | undefined, compute: (expression: Expression) => Result) {
    this.#find = find;
    this.#compute = compute;
  }

  /** Gives `waiting` to a local that depends on itself, and undefined where there is no such local. */
  get(name: string): Result | "waiting" | undefined {
    if (!this.#settled.has(name)) this.#settle(name);
    return this.#settled.get(name);
  }

  /** Depth first, with a stack of its own, since a chain of locals can be as long as the input. */
  #settle(first: string): void {
    const pending = [{ name: first, isReady: false }];
    for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
      const { name, isReady } = next;
      const expression = this.#find(name);
      if (expression === undefined) continue;
      if (isReady) {
        this.#settled.set(name, this.#compute(expression));
      } else if (!this.#settled.has(name)) {
        this.#settled.set(name, "waiting");
        pending.push({ name, isReady: true });
        for (const use of traversalsIn(expression)) {
          if (use.name === "local") pending.push({ name: stepName(use, 0) ?? "", isReady: false });
        }
      }
    }
  }
}

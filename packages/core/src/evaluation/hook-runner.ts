import { lazy } from "@tfwalk/hcl/lazy";
import { isPromise } from "../promises";
import type { Cancellation } from "./cancellation";
import type { Hooks } from "./hooks";

const immer = lazy(() => require("immer") as typeof import("immer"));

type EventOf<Name extends keyof Hooks> = Parameters<NonNullable<Hooks[Name]>>[0];

/** Calls the user's hooks, and turns a `"halt"` or an exception into a stop. */
export class HookRunner {
  readonly #hooks: Hooks;
  readonly #cancellation: Cancellation;

  constructor(hooks: Hooks, cancellation: Cancellation) {
    this.#hooks = hooks;
    this.#cancellation = cancellation;
  }

  get watchesNodes(): boolean {
    return this.#hooks.beforeNode !== undefined || this.#hooks.afterNode !== undefined;
  }

  get watchesCalls(): boolean {
    return this.#hooks.beforeCall !== undefined || this.#hooks.afterCall !== undefined;
  }

  /** The event is made only if the hook exists. The promise, if any, never rejects. */
  run<Name extends keyof Hooks>(name: Name, makeEvent: () => EventOf<Name>): Promise<void> | undefined {
    const hook = this.#hooks[name] as ((event: EventOf<Name>) => unknown) | undefined;
    if (hook === undefined || this.#cancellation.isStopped()) return undefined;
    const event = immer().freeze(makeEvent(), true);
    const obey = (answer: unknown): void => {
      if (answer === "halt") this.#cancellation.halt(`The ${name} hook asked to stop, so the result is incomplete.`);
    };
    const fail = (thrown: unknown): void => {
      this.#cancellation.halt(`The ${name} hook threw ${String(thrown)}`);
    };
    try {
      const answer = hook.call(this.#hooks, event);
      if (isPromise(answer)) return answer.then(obey, fail);
      obey(answer);
    } catch (thrown) {
      fail(thrown);
    }
    return undefined;
  }
}

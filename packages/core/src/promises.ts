// Most steps of a walk need no waiting, and an async function for each would cost more than the step itself.

export type Eventually<T> = T | Promise<T>;

/** By shape, since under jest a promise may come from another realm. */
export function isPromise<T>(value: Eventually<T>): value is Promise<T> {
  return typeof value === "object" && value !== null && "then" in value;
}

/** Goes on at once where there is nothing to wait for. */
export function andThen<T, Next>(value: Eventually<T>, next: (value: T) => Eventually<Next>): Eventually<Next> {
  return isPromise(value) ? value.then(next) : next(value);
}

/** `recover` gets what `work` throws or rejects with. */
export function orElse<T>(work: () => Eventually<T>, recover: (thrown: unknown) => Eventually<T>): Eventually<T> {
  try {
    const value = work();
    return isPromise(value) ? value.then(undefined, recover) : value;
  } catch (thrown) {
    return recover(thrown);
  }
}

/** Puts off `create` until the first call, so that start-up pays only for what a run uses. */
export function lazy<T extends object>(create: () => T): () => T {
  let created: T | undefined;
  return () => (created ??= create());
}

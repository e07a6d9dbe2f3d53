/** Starts the work for a key only if nobody has yet. */
export function once<Result>(
  started: Map<string, Promise<Result>>,
  key: string,
  start: () => Promise<Result>,
): Promise<Result> {
  const result = started.get(key) ?? start();
  started.set(key, result);
  return result;
}

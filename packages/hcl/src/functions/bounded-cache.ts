const MOST_ENTRIES = 256;
const LONGEST_KEY = 4096;

/** Remembers what `compile` made of recent short texts. A configuration repeats a few of them many times. */
export function boundedCache<T extends object>(compile: (source: string) => T): (source: string) => T {
  const cache = new Map<string, T>();
  return (source) => {
    if (source.length > LONGEST_KEY) return compile(source);
    let compiled = cache.get(source);
    if (compiled === undefined) {
      compiled = compile(source);
      if (cache.size === MOST_ENTRIES) cache.clear();
      cache.set(source, compiled);
    }
    return compiled;
  };
}

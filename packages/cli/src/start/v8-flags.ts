import { setFlagsFromString } from "node:v8";

/**
 * A run is short, and keeps nearly all that it makes. So the young generation grows at once, and the optimiser delivers
 * plain code early instead of inlined code after the work is done. Bytecode is valid only under the flags that made it.
 */
export function tuneForShortRun(): void {
  setFlagsFromString("--semi-space-growth-factor=32 --no-turbo-inlining");
}

/** Node's own bytecode is valid only under the default flags, so its modules load three times as fast in here. */
export function untuned<Result>(load: () => Result): Result {
  setFlagsFromString("--semi-space-growth-factor=2 --turbo-inlining");
  try {
    return load();
  } finally {
    tuneForShortRun();
  }
}

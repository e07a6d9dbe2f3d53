import { setFlagsFromString } from "node:v8";

/**
 * A run is short, and keeps nearly all that it makes. So the young generation grows at once, and the optimiser delivers
 * plain code early instead of inlined code after the work is done. Bytecode is valid only under the flags that made it.
 */
export function tuneForShortRun(): void {
  setFlagsFromString("--semi-space-growth-factor=32");
  setFlagsFromString("--no-turbo-inlining");
}

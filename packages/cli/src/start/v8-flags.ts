import { setFlagsFromString } from "node:v8";

/** A flag as it is set, and as it is by default. */
type Setting = readonly [tuned: string, usual: string];

const off = (name: string): Setting => [`--no-${name}`, `--${name}`];
const changed = (name: string, tuned: number, usual: number): Setting => [`--${name}=${tuned}`, `--${name}=${usual}`];

/**
 * Node 20 has one optimiser, which is slow and shares the cores with the run. With these it takes fewer functions, and
 * delivers plainer code before the work is done. Other releases of V8 lack some of them, and would print a complaint.
 */
const FOR_NODE_20 = [
  changed("interrupt-budget", 150_000, 67_584),
  changed("max-inlined-bytecode-size", 100, 460),
  changed("max-inlined-bytecode-size-cumulative", 400, 920),
  ...["loop-peeling", "loop-variable", "load-elimination", "store-elimination", "escape", "move-optimization"].map(
    (pass) => off(`turbo-${pass}`),
  ),
  ["--turbo-force-mid-tier-regalloc", "--no-turbo-force-mid-tier-regalloc"] as const,
];

const OPTIMISER = process.versions.v8.startsWith("11.3.") ? FOR_NODE_20 : [off("turbo-inlining")];

/** Fresh memory costs a short run more than collecting garbage often does, so the young generation stays small. */
const FOR_SHORT_RUN = [...OPTIMISER, changed("semi-space-growth-factor", 1, 2)];
const FOR_LONG_RUN = [...OPTIMISER, changed("semi-space-growth-factor", 32, 2)];

let settings: readonly Setting[] = [];

export function tuneForShortRun(): void {
  apply(FOR_SHORT_RUN);
}

export function tuneForLongRun(): void {
  apply(FOR_LONG_RUN);
}

/** Bytecode is valid only under the flags that made it, and the build saves that of tfwalk under these. */
export function asInShortRun<Result>(load: () => Result): Result {
  return under(FOR_SHORT_RUN, load);
}

/** Node's own bytecode is made under the default flags, so its modules load three times as fast in here. */
export function untuned<Result>(load: () => Result): Result {
  return under([], load);
}

function under<Result>(wanted: readonly Setting[], load: () => Result): Result {
  const before = settings;
  apply(wanted);
  try {
    return load();
  } finally {
    apply(before);
  }
}

function apply(wanted: readonly Setting[]): void {
  if (wanted === settings) return;
  const flags = [...settings.map(([, usual]) => usual), ...wanted.map(([tuned]) => tuned)];
  settings = wanted;
  setFlagsFromString(flags.join(" "));
}

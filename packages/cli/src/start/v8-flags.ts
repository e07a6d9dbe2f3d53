// These flags change while the optimiser works on another thread, so each must be one that only the main thread reads.
// One that the optimiser reads too, such as a limit on the size of inlined code, crashes V8 now and then.
import { setFlagsFromString } from "node:v8";

/** A flag as it is set, and as it is by default. */
type Setting = readonly [tuned: string, usual: string];

const changed = (name: string, tuned: number, usual: number): Setting => [`--${name}=${tuned}`, `--${name}=${usual}`];

/**
 * The optimiser shares the cores with the run. With these it takes fewer functions, and delivers plain code before the
 * work is done. Later releases than Node 20 lack the budget, and would print a complaint.
 */
const OPTIMISER: readonly Setting[] = [
  ["--no-turbo-inlining", "--turbo-inlining"],
  ...(process.versions.v8.startsWith("11.3.") ? [changed("interrupt-budget", 150_000, 67_584)] : []),
];

/**
 * V8 would collect the old generation at about 15 MB, nearly all of it alive. The triggers are percentages of that.
 * The soft one lets the heap grow and only asks for a task, which is off, so marking waits for the hard one.
 */
const LATE_MARKING = [
  changed("incremental-marking-soft-trigger", 1, 0),
  changed("incremental-marking-hard-trigger", 300, 0),
];

/** Fresh memory costs little pieces of work more than collecting garbage often does, so the young generation stays small. */
const FOR_SESSION: readonly Setting[] = [
  ...OPTIMISER,
  changed("semi-space-growth-factor", 1, 2),
  ["--no-incremental-marking-task", "--incremental-marking-task"],
];
/** These may answer for hours, and late marking would let their garbage pile up. */
const SESSION_COMMANDS = new Set(["eval", "explain", "provider serve"]);
const FOR_SHORT_RUN = [...FOR_SESSION, ...LATE_MARKING];
/** One large configuration runs the same few functions for long enough to repay the whole optimiser. */
const FOR_LONG_RUN = [changed("semi-space-growth-factor", 32, 2)];
/** These commands run far more functions, each less often, and make much garbage from the start. */
const FOR_WIDE_RUN = [...OPTIMISER, ...FOR_LONG_RUN];
const WIDE_COMMANDS = new Set(["affected", "diff", "roots"]);

let settings: readonly Setting[] = [];

export function tuneForShortRun(): void {
  apply(FOR_SHORT_RUN);
}

export function tuneForCommand(name: string): void {
  if (WIDE_COMMANDS.has(name)) apply(FOR_WIDE_RUN);
  else if (SESSION_COMMANDS.has(name)) apply(FOR_SESSION);
}

export function tuneForLongRun(): void {
  if (settings !== FOR_WIDE_RUN) apply(FOR_LONG_RUN);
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

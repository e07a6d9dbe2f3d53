// One run may load many root modules, each with limits of its own, so the clock belongs to the thread. A run that starts
// while another is under way can only give that one more time.
import type { Refusal } from "./diagnostics/failure";
import { limitExceeded, type LanguageLimits } from "./limits";

let startedAt = Date.now();
let isOneRun = false;

let onLongRun: (() => void) | undefined;

let charactersParsed = 0;

const LONG_RUN_MS = 1000;
/** So much source makes a run long, which is then known early in the load. */
const LONG_RUN_CHARACTERS = 8_000_000;

/** For the command line, whose process is one run however many calls it makes. It hears once if the run gets long. */
export function timeWholeProcess(whenLong?: () => void): void {
  isOneRun = true;
  onLongRun = whenLong;
}

/** Work that can go on for long calls this now and then, with the length of any text that it is about to parse. */
export function noteProgress(characters = 0): void {
  if (onLongRun === undefined) return;
  charactersParsed += characters;
  if (charactersParsed < LONG_RUN_CHARACTERS && Date.now() - startedAt < LONG_RUN_MS) return;
  onLongRun();
  onLongRun = undefined;
}

/** Each function of the library starts a run. */
export function startRun(): void {
  if (!isOneRun) restartClock();
}

/** For work that a person asks for after a wait, as at a prompt. */
export function restartClock(): void {
  startedAt = Date.now();
}

/** In milliseconds. */
export function timeLeft({ runTime }: Pick<LanguageLimits, "runTime">): number {
  noteProgress();
  return runTime - (Date.now() - startedAt);
}

export function outOfTime({ runTime }: Pick<LanguageLimits, "runTime">): Refusal {
  return limitExceeded("runTime", runTime, "This run, in milliseconds,");
}

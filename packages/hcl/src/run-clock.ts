// One run may load many root modules, each with limits of its own, so the clock belongs to the thread. A run that starts
// while another is under way can only give that one more time.
import type { Refusal } from "./diagnostics/failure";
import { limitExceeded, type LanguageLimits } from "./limits";

let startedAt = Date.now();
let isOneRun = false;

let onLongRun: (() => void) | undefined;

const LONG_RUN_MS = 500;

/** For the command line, whose process is one run however many calls it makes. It hears once if the run gets long. */
export function timeWholeProcess(whenLong?: () => void): void {
  isOneRun = true;
  onLongRun = whenLong;
}

/** Work that can go on for long calls this now and then. */
export function noteProgress(): void {
  if (onLongRun === undefined || Date.now() - startedAt < LONG_RUN_MS) return;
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

// One run may load many root modules, each with limits of its own, so the clock belongs to the thread. A run that starts
// while another is under way can only give that one more time.
import type { Refusal } from "./diagnostics/failure";
import { limitExceeded, type LanguageLimits } from "./limits";

let startedAt = Date.now();
let isOneRun = false;

/** For the command line, whose process is one run however many calls it makes. */
export function timeWholeProcess(): void {
  isOneRun = true;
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
  return runTime - (Date.now() - startedAt);
}

export function outOfTime({ runTime }: Pick<LanguageLimits, "runTime">): Refusal {
  return limitExceeded("runTime", runTime, "This run, in milliseconds,");
}

import type { ProviderContext } from "@tfwalk/core/providers/provider";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { limitExceeded } from "@tfwalk/hcl/limits";

/** Waits for a provider's answer. Rejects with a Refusal once its time is up, or the walk is cancelled. */
export function withDeadline<Answer>(
  answer: PromiseLike<Answer>,
  what: string,
  { limits, signal }: Pick<ProviderContext, "limits" | "signal">,
): Promise<Answer> {
  // A signal of its own, because the walk's would warn of a leak at more than ten listeners.
  const cancelled = AbortSignal.any([signal]);
  let timer: NodeJS.Timeout | undefined;
  return new Promise<Answer>((resolve, reject) => {
    answer.then(resolve, reject);
    cancelled.onabort = () => {
      reject(new Refusal("Walk halted", `${what} was cancelled.`));
    };
    if (signal.aborted) cancelled.onabort(new Event("abort"));
    timer = setTimeout(
      () => {
        reject(limitExceeded("pluginTime", limits.pluginTime, what));
      },
      Math.min(limits.pluginTime, 2 ** 31 - 1),
    );
  }).finally(() => {
    clearTimeout(timer);
    cancelled.onabort = null;
  });
}

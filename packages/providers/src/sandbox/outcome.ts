import type { CallResult, ProviderProblem } from "@tfwalk/core/providers/provider";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import type { Value } from "@tfwalk/hcl/values/value";

const MAX_MESSAGE_LENGTH = 2000;

/** A failure that a script reports. The script chooses the text, so it can be of any length. */
export function scriptError(message: string): ValueError {
  return new ValueError(message.length > MAX_MESSAGE_LENGTH ? `${message.slice(0, MAX_MESSAGE_LENGTH)}…` : message);
}

export function resultOf(call: () => Value): CallResult {
  try {
    return { kind: "value", value: call() };
  } catch (error) {
    if (error instanceof Refusal) return refusalResult(error);
    if (error instanceof ValueError) return { kind: "error", message: error.message, argument: error.argument };
    throw error;
  }
}

export function refusalResult({ summary, message }: Refusal): CallResult {
  return { kind: "refusal", summary, detail: message };
}

export function refusalProblem(refusal: Refusal): ProviderProblem {
  return { severity: "error", summary: refusal.summary, detail: refusal.message, uncatchable: true };
}

export function unknownConfiguration(argument: string): ProviderProblem {
  return {
    severity: "error",
    summary: "Invalid configure payload",
    detail: `The provider's ${argument} is not known until apply, but its functions are needed to plan. Build it from files, variables and other values that a plan knows.`,
    quotesNothing: true,
  };
}

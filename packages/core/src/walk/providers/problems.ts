import { codeFor } from "@tfwalk/hcl/diagnostics/code";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { EvaluatedBody } from "../../evaluation/body";
import type { ProviderProblem } from "../../providers/provider";

/** A provider's message can repeat what it was given, in any form, so filtering the text would not be enough. */
export const HIDDEN_MESSAGE = "the provider's message is hidden, because the provider was given a sensitive value";

export function placeProblem(
  problem: ProviderProblem,
  body: EvaluatedBody,
  header: Range | undefined,
  hideMessage: boolean,
): Diagnostic {
  const { attribute } = problem;
  const argument = attribute === undefined ? undefined : body.attributes.get(attribute)?.syntax.range;
  const block = attribute === undefined ? undefined : body.blocks.get(attribute)?.range;
  return problemAt(problem, argument ?? block ?? header, hideMessage);
}

export function problemAt(
  { severity, code, summary, detail, quotesNothing, uncatchable }: ProviderProblem,
  range: Range | undefined,
  hideMessage: boolean,
): Diagnostic {
  const isShown = !hideMessage || quotesNothing === true;
  return {
    severity,
    code: code ?? codeFor(summary),
    summary,
    detail: isShown ? detail : `Here ${HIDDEN_MESSAGE}.`,
    range,
    ...(uncatchable && { uncatchable }),
  };
}

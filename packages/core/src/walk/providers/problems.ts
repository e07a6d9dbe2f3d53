import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { ProviderProblem } from "../../providers/provider";
import type { EvaluatedBody } from "../body";

/** A provider's message can repeat what it was given, in any form, so filtering the text would not be enough. */
export const HIDDEN_MESSAGE =
  "the provider's message is hidden, because the provider was given a sensitive value (--show-sensitive shows it)";

export function placeProblem(
  { severity, summary, detail, attribute, uncatchable }: ProviderProblem,
  body: EvaluatedBody,
  header: Range | undefined,
  hideMessage: boolean,
): Diagnostic {
  const argument = attribute === undefined ? undefined : body.attributes.get(attribute)?.syntax.range;
  const block = attribute === undefined ? undefined : body.blocks.get(attribute)?.range;
  return {
    severity,
    summary,
    detail: hideMessage && severity === "error" ? `Here ${HIDDEN_MESSAGE}.` : detail,
    range: argument ?? block ?? header,
    ...(uncatchable && { uncatchable }),
  };
}

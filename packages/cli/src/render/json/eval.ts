import type { ValueReport } from "@tfwalk/library/index";
import { isError, type Findings } from "../findings";
import { diagnosticShape, gapShape } from "./document";
import { exactJson, valueShape } from "./value";

/** The answer to one expression. `diagnostics` holds whatever `error` does not, and like `gaps` is left out if empty. */
export function evalLine(value: ValueReport | undefined, { diagnostics, gaps }: Findings): string {
  const error = diagnostics.find(isError);
  const others = diagnostics.filter((diagnostic) => diagnostic !== error);
  const line = exactJson({
    ...(error === undefined ? value && valueShape(value) : { error: diagnosticShape(error) }),
    diagnostics: others.length > 0 ? others.map(diagnosticShape) : undefined,
    gaps: gaps.length > 0 ? gaps.map(gapShape) : undefined,
  });
  return `${line}\n`;
}

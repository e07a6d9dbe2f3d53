import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";

const WORDING = {
  "symbol library": ["Missing symbol library", "No symbols block here imports a library as"],
  function: ["Missing function", "The library has no function"],
  type: ["Missing type", "The library has no typedef"],
  value: ["Missing value", "The library has no value"],
  parameter: ["Unknown reference", "This function has no parameter"],
  local: ["Unknown reference", "This function has no local"],
} as const;

export function missing(
  kind: keyof typeof WORDING,
  name: string,
  declared: Iterable<string>,
  range: Range | undefined,
): Diagnostic {
  const [summary, detail] = WORDING[kind];
  return error(summary, `${detail} "${name}".${didYouMean(name, declared)}`, range);
}

import { error, withCode, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Attribute, Block, Body } from "@tfwalk/hcl/syntax/ast";
import { isJson } from "./json-blocks";

/** OpenTofu points at the opening brace of a native block, but at the closing brace of a JSON object. */
export function placeOfMissing({ range }: Body): Range {
  const start = isJson(range) ? range.endOffset - 1 : range.startOffset;
  return new Range(range.source, start, start + 1);
}

export function missingArgument(name: string, body: Body): Diagnostic {
  return error(
    "Missing required argument",
    `This block needs the argument ${name}. Add ${name} = … to it.`,
    placeOfMissing(body),
  );
}

/** `advice` starts with a space. */
export function unsupportedArgument({ name, range }: Attribute, advice: string): Diagnostic {
  const summary = isJson(range) ? "Extraneous JSON object property" : "Unsupported argument";
  return error(summary, `This block takes no argument named ${name}.${advice}`, range);
}

/** `label` names the one label that such a block takes. */
export function wrongLabels({ type, labels, range }: Block, label: string | undefined): Diagnostic {
  const detail = `Open this block with: ${type}${label === undefined ? "" : ` "${label.toUpperCase()}"`} {`;
  return label !== undefined && labels.length === 0
    ? withCode("missing-label", error(`Missing ${label} for ${type}`, detail, range))
    : withCode("extraneous-label", error(`Extraneous label for ${type}`, detail, range));
}

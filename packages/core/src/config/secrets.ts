import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Block, Body } from "@tfwalk/hcl/syntax/ast";
import type { Variable } from "./model";

export function isSecret({ sensitive, ephemeral }: Pick<Variable, "sensitive" | "ephemeral">): boolean {
  return sensitive || ephemeral;
}

export function withoutSource(diagnostic: Diagnostic): Diagnostic {
  return { ...diagnostic, hideSource: true };
}

/** For a diagnostic about a secret, whose detail may quote a part of it. */
export function concealed(diagnostic: Diagnostic): Diagnostic {
  if (diagnostic.uncatchable === true) return withoutSource(diagnostic);
  const detail = "The details are left out, since they may show a sensitive value. Check the quotes and brackets here.";
  return { ...diagnostic, detail, hideSource: true };
}

/**
 * Hides the source of whatever points into the block of a secret variable. It goes by syntax, since the block may not
 * decode, and by name, since an override file can make a variable secret or give it another default.
 */
export function hideSecretDefaults(diagnostics: readonly Diagnostic[], files: readonly Body[]): readonly Diagnostic[] {
  if (diagnostics.length === 0) return diagnostics;
  const variables = files.flatMap((file) => file.blocks.filter((block) => block.type === "variable"));
  const secretNames = new Set(variables.filter(maybeSecret).map((block) => block.labels[0]));
  const lines = new Set<string>();
  for (const { labels, body } of variables) {
    if (!secretNames.has(labels[0])) continue;
    const { filename, start, end } = body.range;
    for (let line = start.line; line <= end.line; line++) lines.add(`${filename}:${line}`);
  }
  return diagnostics.map((diagnostic) => {
    const { range } = diagnostic;
    return range && lines.has(`${range.filename}:${range.start.line}`) ? withoutSource(diagnostic) : diagnostic;
  });
}

function maybeSecret({ body }: Block): boolean {
  return body.attributes.some(
    ({ name, expression }) =>
      (name === "sensitive" || name === "ephemeral") && (expression.kind !== "bool" || expression.value),
  );
}

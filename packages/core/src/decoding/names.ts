import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import type { Attribute, Block, Body, Expression, Traversal } from "@tfwalk/hcl/syntax/ast";
import { parseExpression } from "@tfwalk/hcl/syntax/parser";
import { isStatic } from "@tfwalk/hcl/syntax/static";
import { visitUses } from "@tfwalk/hcl/syntax/visit";
import { namePathOf } from "../addresses/parse-instance";
import { isJson, type Decoder } from "./decoder";

// Arguments that are read as syntax, and never evaluated: lists of references, and keywords.

export function traversalsIn(syntax: Expression | Body | Attribute | Block): Traversal[] {
  const traversals: Traversal[] = [];
  visitUses(syntax, { traversal: (traversal) => void traversals.push(traversal), call: () => undefined });
  return traversals;
}

/** The attribute at one step of a traversal: `a` at step 0 of `var.a`. */
export function stepName({ steps }: Traversal, at: number): string | undefined {
  const step = steps[at];
  return step?.kind === "attribute" ? step.name : undefined;
}

export function itemsOf(attribute: Attribute | undefined, decoder: Decoder): readonly Expression[] {
  if (attribute === undefined) return [];
  const { name, expression } = attribute;
  if (expression.kind === "tuple") return expression.items;
  decoder.error("Invalid expression", `Write ${name} as a list in [ ]. It cannot be computed.`, expression.range);
  return [];
}

export function referenceList(attribute: Attribute | undefined, decoder: Decoder): readonly Traversal[] {
  return itemsOf(attribute, decoder).flatMap((item) => staticReference(unquoted(item, decoder), decoder) ?? []);
}

export function staticReference(expression: Expression, decoder: Decoder): Traversal | undefined {
  const { range } = expression;
  const path = namePathOf(expression);
  if (path?.steps.every(isStatic) === true) {
    return { kind: "traversal", name: path.name, steps: path.steps.filter(isStatic), range };
  }
  if (expression.kind !== "invalid") {
    const detail = "Only a plain reference can stand here: names and literal keys, with no calls, splats or operators.";
    decoder.error("Invalid expression", detail, range);
  }
  return undefined;
}

/** Terraform 0.11 wrote references and keywords in quotes. Anything else comes back as it is. */
export function unquoted(expression: Expression, decoder: Decoder, what = "references"): Expression {
  if (expression.kind !== "string") return expression;
  const { range } = expression;
  if (range.text.startsWith('"') && !isJson(range)) {
    decoder.warn(`Quoted ${what} are deprecated`, "This is a name, not text. Remove the quotes.", range);
  }
  const parsed = parseExpression(
    new SourceFile(range.filename, expression.value),
    decoder.constants.environment.limits,
  );
  const path = parsed.diagnostics.length === 0 ? namePathOf(parsed.expression) : undefined;
  if (path?.steps.every(isStatic) !== true) return expression;
  const steps = path.steps.filter(isStatic).map((step) => ({ ...step, range }));
  return { kind: "traversal", name: path.name, steps, range };
}

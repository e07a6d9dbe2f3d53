import type { CallExpression, Expression, StaticStep, Step } from "./ast";

// Syntax whose meaning needs no evaluation.

export function keywordOf(expression: Expression): string | undefined {
  return expression.kind === "traversal" && expression.steps.length === 0 ? expression.name : undefined;
}

export function isStatic(step: Step): step is StaticStep {
  if (step.kind !== "index") return step.kind === "attribute";
  const { kind } = step.key;
  return kind === "string" || kind === "number" || kind === "bool" || kind === "null";
}

/** The second argument of `convert` is a type, whose names and calls only look like references and functions. */
export function typeArgumentOf({ name, args, expandLast }: CallExpression): Expression | undefined {
  return args.length === 2 && !expandLast && (name === "convert" || name === "core::convert") ? args[1] : undefined;
}

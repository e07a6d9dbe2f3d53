import type { Expression, StaticStep, Step } from "./ast";

// Syntax whose meaning needs no evaluation.

export function keywordOf(expression: Expression): string | undefined {
  return expression.kind === "traversal" && expression.steps.length === 0 ? expression.name : undefined;
}

export function isStatic(step: Step): step is StaticStep {
  if (step.kind !== "index") return step.kind === "attribute";
  const { kind } = step.key;
  return kind === "string" || kind === "number" || kind === "bool" || kind === "null";
}

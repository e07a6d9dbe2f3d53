import type { BinaryOperator } from "./ast";

export const CONDITIONAL = 0;
export const UNARY = 7;

const LEVELS: readonly (readonly BinaryOperator[])[] = [
  ["||"],
  ["&&"],
  ["==", "!="],
  ["<", "<=", ">", ">="],
  ["+", "-"],
  ["*", "/", "%"],
];

/** By operator. A higher level binds more tightly. */
export const PRECEDENCE: ReadonlyMap<string, number> = new Map(
  LEVELS.flatMap((operators, index) => operators.map((operator) => [operator, index + 1] as const)),
);

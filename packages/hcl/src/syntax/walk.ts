import type { Attribute, Block, Body, Expression, Step, TemplatePart } from "./ast";

export type Syntax = Body | Block | Attribute | Expression;

/** A method that returns `false` skips what is inside its node. */
export interface Visitor {
  block?(block: Block): unknown;
  attribute?(attribute: Attribute): unknown;
  /** Also gets the `%{ if }` and `%{ for }` directives of a template. */
  expression?(expression: TemplatePart): unknown;
}

/** Visits `syntax` and everything in it, in source order, each node before its parts. */
export function walk(syntax: Syntax, visitor: Visitor): void {
  visit(syntax, visitor);
}

function visit(node: Syntax | TemplatePart, visitor: Visitor): void {
  if ("kind" in node) {
    if (visitor.expression?.(node) === false) return;
    for (const part of partsOf(node)) visit(part, visitor);
  } else if ("expression" in node) {
    if (visitor.attribute?.(node) !== false) visit(node.expression, visitor);
  } else if ("labels" in node) {
    if (visitor.block?.(node) !== false) visit(node.body, visitor);
  } else {
    for (const item of inSourceOrder(node)) visit(item, visitor);
  }
}

export function inSourceOrder({ attributes, blocks }: Body): readonly (Attribute | Block)[] {
  if (blocks.length === 0) return attributes;
  return [...attributes, ...blocks].sort((a, b) => a.range.startOffset - b.range.startOffset);
}

function partsOf(node: TemplatePart): readonly TemplatePart[] {
  switch (node.kind) {
    case "traversal":
      return keysOf(node.steps);
    case "access":
      return [node.source, ...keysOf(node.steps)];
    case "call":
      return node.args;
    case "template":
      return node.parts;
    case "if-directive":
      return [node.condition, ...node.whenTrue, ...node.whenFalse];
    case "for-directive":
      return [node.collection, ...node.body];
    case "tuple":
      return node.items;
    case "object":
      return node.items.flatMap(({ key, value }) => [key, value]);
    case "for":
      return [node.collection, node.key, node.value, node.condition].filter((part) => part !== undefined);
    case "conditional":
      return [node.condition, node.whenTrue, node.whenFalse];
    case "binary":
      return [node.first, ...node.rest.map(({ operand }) => operand)];
    case "unary":
      return [node.operand];
    case "parentheses":
      return [node.inner];
    case "string":
    case "number":
    case "bool":
    case "null":
    case "invalid":
      return [];
  }
}

function keysOf(steps: readonly Step[]): Expression[] {
  return steps.flatMap((step) => (step.kind === "splat" ? keysOf(step.each) : step.kind === "index" ? step.key : []));
}

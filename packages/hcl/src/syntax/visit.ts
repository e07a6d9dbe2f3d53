import type { Range } from "../diagnostics/range";
import type { Attribute, Block, Body, CallExpression, Step, TemplatePart, Traversal } from "./ast";
import { SkimmedAttribute } from "./skimmed";
import { typeArgumentOf } from "./static";
import type { Mention } from "./tape-reader";
import { inSourceOrder, type Syntax } from "./walk";

export interface UseVisitor {
  traversal(traversal: Traversal): void;
  call(call: CallExpression): void;
  /**
   * For a visitor that needs only traversals, calls with a namespace, and calls that read a file. It spares a skimmed
   * argument its tree: this gets the calls with a namespace in it, and its other calls are left out.
   */
  namespacedCall?(name: string, range: Range): void;
}

/**
 * Visits each call, and each traversal whose name no `for` or `dynamic` binds, in source order. A branch that
 * evaluation would not take is visited too.
 */
export function visitUses(syntax: Syntax, visitor: UseVisitor): void {
  if ("kind" in syntax) visitPart(syntax, visitor, undefined);
  else if ("expression" in syntax) visitAttribute(syntax, visitor, undefined);
  else if ("labels" in syntax) visitBlock(syntax, visitor, undefined);
  else visitBody(syntax, visitor, undefined);
}

/** The names in force, innermost first. */
type Bound = { readonly name: string | undefined; readonly outer: Bound } | undefined;

function isBound(name: string, bound: Bound): boolean {
  for (let link = bound; link !== undefined; link = link.outer) if (link.name === name) return true;
  return false;
}

function visitBody(body: Body, visitor: UseVisitor, bound: Bound): void {
  const items = inSourceOrder(body);
  for (let at = 0; at < items.length; at++) {
    const item = items[at] as Attribute | Block;
    if ("expression" in item) visitAttribute(item, visitor, bound);
    else visitBlock(item, visitor, bound);
  }
}

function visitBlock(block: Block, visitor: UseVisitor, bound: Bound): void {
  if (block.type !== "dynamic") {
    visitBody(block.body, visitor, bound);
    return;
  }
  const iterator = block.body.attributes.find(({ name }) => name === "iterator")?.expression;
  const inner = { name: iterator?.kind === "traversal" ? iterator.name : block.labels[0], outer: bound };
  for (const item of inSourceOrder(block.body)) {
    if (!("expression" in item)) visitBlock(item, visitor, inner);
    else if (item.name !== "iterator") visitAttribute(item, visitor, item.name === "for_each" ? bound : inner);
  }
}

function visitAttribute(attribute: Attribute, visitor: UseVisitor, bound: Bound): void {
  if (visitor.namespacedCall === undefined || !(attribute instanceof SkimmedAttribute)) {
    visitPart(attribute.expression, visitor, bound);
    return;
  }
  const mentions = attribute.mentions();
  for (let at = 0; at < mentions.length; at++) {
    const mention = mentions[at] as Mention;
    if (mention.kind === "call") visitor.namespacedCall(mention.name, mention.range);
    else if (bound === undefined || !isBound(mention.name, bound)) visitor.traversal(mention);
  }
}

function visitParts(parts: readonly (TemplatePart | undefined)[], visitor: UseVisitor, bound: Bound): void {
  for (let at = 0; at < parts.length; at++) {
    const part = parts[at];
    if (part !== undefined && part.kind !== "string" && part.kind !== "number") visitPart(part, visitor, bound);
  }
}

function visitSteps(steps: readonly Step[], visitor: UseVisitor, bound: Bound): void {
  for (const step of steps) {
    if (step.kind === "index") visitPart(step.key, visitor, bound);
    else if (step.kind === "splat") visitSteps(step.each, visitor, bound);
  }
}

function visitPart(part: TemplatePart, visitor: UseVisitor, bound: Bound): void {
  switch (part.kind) {
    case "traversal":
      if (bound === undefined || !isBound(part.name, bound)) visitor.traversal(part);
      break;
    case "call":
      visitor.call(part);
      visitParts(typeArgumentOf(part) === undefined ? part.args : part.args.slice(0, -1), visitor, bound);
      break;
    case "access":
      visitPart(part.source, visitor, bound);
      visitSteps(part.steps, visitor, bound);
      break;
    case "template":
      visitParts(part.parts, visitor, bound);
      break;
    case "tuple":
      visitParts(part.items, visitor, bound);
      break;
    case "object":
      for (const { key, value } of part.items) {
        visitPart(key, visitor, bound);
        visitPart(value, visitor, bound);
      }
      break;
    case "for":
    case "for-directive": {
      visitPart(part.collection, visitor, bound);
      const inner = { name: part.valueName, outer: { name: part.keyName, outer: bound } };
      visitParts(part.kind === "for" ? [part.key, part.value, part.condition] : part.body, visitor, inner);
      break;
    }
    case "conditional":
      visitParts([part.condition, part.whenTrue, part.whenFalse], visitor, bound);
      break;
    case "if-directive":
      visitParts([part.condition, ...part.whenTrue, ...part.whenFalse], visitor, bound);
      break;
    case "binary":
      visitPart(part.first, visitor, bound);
      for (const { operand } of part.rest) visitPart(operand, visitor, bound);
      break;
    case "unary":
      visitPart(part.operand, visitor, bound);
      break;
    case "parentheses":
      visitPart(part.inner, visitor, bound);
      break;
    case "string":
    case "number":
    case "bool":
    case "null":
    case "invalid":
      break;
  }
}

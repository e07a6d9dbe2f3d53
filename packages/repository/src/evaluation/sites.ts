import { traversalsIn } from "@tfwalk/core/decoding/names";
import type { Attribute, Block, Expression, TemplatePart } from "@tfwalk/hcl/syntax/ast";
import { walk, type Syntax } from "@tfwalk/hcl/syntax/walk";
import {
  bindingsOf,
  iteratorBinder,
  MOST_BINDINGS,
  NO_NAMES,
  unknownBinding,
  type Binder,
  type Names,
} from "./bindings";
import type { Frame } from "./frame";

/** An expression, with the `dynamic` blocks and `for` expressions around it, outermost first. */
export interface Site<Found extends Expression = Expression> {
  readonly expression: Found;
  readonly binders: readonly Binder[];
}

export interface SiteVisitor {
  attribute?(attribute: Attribute, binders: readonly Binder[]): unknown;
  /** Returning `false` skips what is inside. */
  expression(expression: Expression, binders: readonly Binder[]): unknown;
}

/** As `walk`, but it tells what repeats each expression. */
export function visitSites(syntax: Syntax, visitor: SiteVisitor, binders: readonly Binder[] = []): void {
  const visitParts = (parts: readonly (TemplatePart | undefined)[], inner: readonly Binder[]): void => {
    const present = parts.filter((part) => part !== undefined);
    for (const part of present) {
      const isDirective = part.kind === "if-directive" || part.kind === "for-directive";
      const expression = isDirective
        ? ({ kind: "template", parts: [part], unwrap: false, range: part.range } as const)
        : part;
      visitSites(expression, visitor, inner);
    }
  };
  walk(syntax, {
    block(block) {
      const binder = dynamicBinder(block);
      if (binder === undefined) return true;
      visitSites(binder.collection, visitor, binders);
      for (const content of block.body.blocks) visitSites(content, visitor, [...binders, binder]);
      return false;
    },
    attribute: (attribute) => visitor.attribute?.(attribute, binders),
    expression(part) {
      if (part.kind === "if-directive") return true;
      if (part.kind !== "for" && part.kind !== "for-directive") return visitor.expression(part, binders);
      const { collection, keyName = "", valueName } = part;
      const binder: Binder = { collection, names: [keyName, valueName], bind: (key, value) => [key, value] };
      visitSites(collection, visitor, binders);
      visitParts(part.kind === "for" ? [part.key, part.value, part.condition] : part.body, [...binders, binder]);
      return false;
    },
  });
}

/** Each set of names that a site is evaluated with in one module instance. A binder that it does not use is skipped. */
export function namesAt({ expression, binders }: Site, frame: Frame, outermost = NO_NAMES): readonly Names[] {
  let all: readonly Names[] = [outermost];
  for (const binder of usedBinders(expression, binders)) {
    const next: Names[] = [];
    for (const names of all) {
      if (next.length <= MOST_BINDINGS)
        next.push(...bindingsOf(binder, frame.evaluate(binder.collection, names), names));
    }
    all = next.length <= MOST_BINDINGS ? next : all.map((names) => unknownBinding(binder, names));
  }
  return all;
}

function usedBinders(expression: Expression, binders: readonly Binder[]): Binder[] {
  if (binders.length === 0) return [];
  const needed = new Set(traversalsIn(expression).map(({ name }) => name));
  const used: Binder[] = [];
  for (const binder of binders.toReversed()) {
    if (!binder.names.some((name) => needed.has(name))) continue;
    used.unshift(binder);
    for (const { name } of traversalsIn(binder.collection)) needed.add(name);
  }
  return used;
}

function dynamicBinder({ type, labels: [label = ""], body }: Block): Binder | undefined {
  if (type !== "dynamic") return undefined;
  const find = (wanted: string): Expression | undefined =>
    body.attributes.find(({ name }) => name === wanted)?.expression;
  const [collection, iterator] = [find("for_each"), find("iterator")];
  return collection && iteratorBinder(iterator?.kind === "traversal" ? iterator.name : label, collection);
}

import type { Repetition } from "@tfwalk/core/config/model";
import type { Expression } from "@tfwalk/hcl/syntax/ast";
import { countValue, isMapping, isSequence, objectValue, stringValue, type Value } from "@tfwalk/hcl/values/value";
import { another, isUnlimited, unlimited } from "./unknowns";

/** The values of `each`, `count`, iterators and `for` variables. */
export type Names = ReadonlyMap<string, Value>;

export const NO_NAMES: Names = new Map();

/** What repeats an expression: `for_each`, `count`, a `dynamic` block or a `for`. */
export interface Binder {
  readonly collection: Expression;
  readonly names: readonly string[];
  /** The value of each of `names`, for one element. */
  bind(key: Value, value: Value): readonly Value[];
}

/** Past this many elements, an unknown one stands for them all. */
export const MOST_BINDINGS = 5000;

export function repetitionBinder(repetition: Pick<Repetition, "kind" | "expression"> | undefined): Binder | undefined {
  if (repetition === undefined || repetition.kind === "enabled") return undefined;
  if (repetition.kind === "for_each") return iteratorBinder("each", repetition.expression);
  return { collection: repetition.expression, names: ["count"], bind: (index) => [objectOf({ index })] };
}

export function iteratorBinder(name: string, collection: Expression): Binder {
  return { collection, names: [name], bind: (key, value) => [objectOf({ key, value })] };
}

/** `outer` with each element of `collection` in turn. An empty collection has one unknown element, since it may grow. */
export function bindingsOf(binder: Binder, collection: Value, outer: Names): Names[] {
  const elements = elementsOf(collection);
  if (elements === undefined) {
    const isOpen = collection.whollyKnown || isUnlimited(collection);
    return [unknownBinding(binder, outer, isOpen && binder.names[0] !== "count" ? undefined : another("a key"))];
  }
  if (elements.length === 0) return [unknownBinding(binder, outer, another("a key"))];
  return elements.map(([key, value]) => bound(binder, key, value, outer));
}

export function unknownBinding(binder: Binder, outer: Names, unknown = unlimited("a key", "is not known")): Names {
  return bound(binder, unknown, unknown, outer);
}

export function objectOf(entries: Readonly<Record<string, Value>>): Value {
  return objectValue(new Map(Object.entries(entries)));
}

function bound(binder: Binder, key: Value, value: Value, outer: Names): Names {
  const values = binder.bind(key, value);
  return new Map([...outer, ...binder.names.map((name, index) => [name, values[index] ?? value] as const)]);
}

/** Undefined where they are unknown, or too many. */
function elementsOf(collection: Value): (readonly [Value, Value])[] | undefined {
  if (collection.kind === "unknown") return undefined;
  if (collection.kind === "number") {
    const length = typeof collection.value === "number" ? collection.value : Infinity;
    if (length > MOST_BINDINGS) return undefined;
    return Array.from({ length }, (_, index) => [countValue(index), countValue(index)]);
  }
  const elements = isMapping(collection)
    ? Array.from(collection.entries, ([key, value]) => [stringValue(key), value] as const)
    : (isSequence(collection) ? collection.items : []).map(
        (item, index) => [collection.kind === "set" ? item : countValue(index), item] as const,
      );
  return elements.length > MOST_BINDINGS ? undefined : elements;
}

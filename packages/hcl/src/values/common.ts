import { identical } from "./identical";
import { contentKey, leafText } from "./inexact";
import { withForm, withMarks } from "./marking";
import { INEXACT, MAY_BE_RESHAPED, MAY_BE_RETYPED, MAY_BE_SET, MAY_BE_SORTED, NO_MARKS, UNORDERED } from "./marks";
import { joinOrigins, type Origin } from "./origin";
import { collectionLike, mapEntries } from "./parts";
import { dynamicType } from "./type";
import { typesEqual } from "./type-compare";
import { isNotNull } from "./unknown";
import {
  isMapping,
  isSequence,
  unknownValue,
  UnknownValue,
  type MappingValue,
  type SequenceValue,
  type Value,
} from "./value";

/**
 * What is true of a value that is one of two. It is `first`, made inexact where the two differ only in form, and an
 * unknown from `origin` where they differ in content.
 */
export function commonValue(first: Value, second: Value, origin: Origin): Value {
  if (first === second || (first.whollyKnown && identical(first, second))) return first;
  if (first.kind === "null" && second.kind === "null") return first;
  let common: Value | undefined;
  if ("value" in first && "value" in second) {
    common = leafText(first) === leafText(second) ? withForm(first, MAY_BE_RETYPED) : undefined;
  } else if (isSequence(first) && isSequence(second)) {
    common = commonSequence(first, second, origin);
  } else if (isMapping(first) && isMapping(second)) {
    common = commonMapping(first, second, origin);
  } else if (first.kind === "unknown" && second.kind === "unknown") {
    common = commonUnknown(first, second, origin);
  }
  if (common !== undefined) return common;
  const type = typesEqual(first.type, second.type) && (first.deepMarks & INEXACT) === 0 ? first.type : dynamicType;
  const notNull = isNotNull(first) && isNotNull(second);
  return withMarks(unknownValue(type, origin, { notNull }), first.deepMarks | second.deepMarks);
}

function commonSequence(first: SequenceValue, second: SequenceValue, origin: Origin): Value | undefined {
  if (first.items.length !== second.items.length) return undefined;
  const reordered = inOrderOf(first.items, second.items);
  const items = first.items.map((item, at) => commonValue(item, (reordered ?? second.items)[at] ?? item, origin));
  const isUnchanged = items.every((item, at) => item === first.items[at]);
  if (first.kind === "set" && (!isUnchanged || reordered !== undefined)) return undefined;

  const common = isUnchanged ? first : collectionLike(first, items, false);
  const isSet = second.kind === "set" && first.kind !== "set";
  const shape = common.kind === second.kind && common.kind === first.kind ? NO_MARKS : MAY_BE_RESHAPED;
  const order = reordered === undefined ? NO_MARKS : isSet ? MAY_BE_SORTED : UNORDERED;
  return withForm(common, first.marks | shape | order | (isSet ? MAY_BE_SET : NO_MARKS));
}

/** `items` in the order of `model`, where they have the same content in another order. */
function inOrderOf(model: readonly Value[], items: readonly Value[]): Value[] | undefined {
  if (model.length < 2) return undefined;
  const [wanted, keys] = [model.map(contentKey), items.map(contentKey)];
  if (wanted.every((key, at) => key === keys[at])) return undefined;
  const byKey = new Map<string, Value[]>(keys.map((key) => [key, []]));
  items.forEach((item, at) => byKey.get(keys[at] ?? "")?.push(item));
  const matched = wanted.flatMap((key) => byKey.get(key)?.pop() ?? []);
  return matched.length === model.length ? matched : undefined;
}

function commonMapping(first: MappingValue, second: MappingValue, origin: Origin): Value | undefined {
  const entries = commonEntries(first.entries, second.entries, origin);
  if (entries === undefined) return undefined;
  const common = collectionLike(first, entries, false);
  const shape = common.kind === second.kind && common.kind === first.kind ? NO_MARKS : MAY_BE_RESHAPED;
  return withForm(common, first.marks | shape);
}

function commonUnknown(first: UnknownValue, second: UnknownValue, origin: Origin): Value | undefined {
  const [own, other] = [first.refinements, second.refinements];
  const from = joinOrigins(first.origin, second.origin);
  if (own.attributes !== undefined && other.attributes !== undefined) {
    const attributes = commonEntries(own.attributes, other.attributes, origin);
    return attributes && new UnknownValue(first.type, from, { ...own, attributes }, first.marks);
  }
  const type = typesEqual(first.type, second.type) ? first.type : dynamicType;
  const refinements = {
    notNull: own.notNull === true && other.notNull === true,
    prefix: own.prefix === other.prefix ? own.prefix : undefined,
  };
  return withMarks(unknownValue(type, from, refinements), first.marks | second.marks);
}

function commonEntries(
  first: ReadonlyMap<string, Value>,
  second: ReadonlyMap<string, Value>,
  origin: Origin,
): Map<string, Value> | undefined {
  if (first.size !== second.size || [...first.keys()].some((key) => !second.has(key))) return undefined;
  return mapEntries(first, (part, key) => commonValue(part, second.get(key) ?? part, origin));
}

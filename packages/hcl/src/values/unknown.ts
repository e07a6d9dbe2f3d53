import { withMarks } from "./marking";
import { INEXACT, NO_MARKS, SECRET, type Marks } from "./marks";
import { compareNumbers, type Numeric } from "./number";
import { joinOrigins, type Origin } from "./origin";
import { mapParts } from "./parts";
import { dynamicType, type Type } from "./type";
import { measureType } from "./type-measure";
import {
  isMapping,
  isSequence,
  listValue,
  mapValue,
  NO_REFINEMENTS,
  numberValue,
  SequenceValue,
  UnknownValue,
  unknownValue,
  type Refinements,
  type Value,
} from "./value";

/**
 * The marks that an unknown result takes from a value whose parts it cannot keep apart. An open object's secret parts
 * do not count: the unknown shows nothing of them, and would make its harmless parts an error in an output.
 */
export function outerMarks(value: Value): Marks {
  return (value.kind === "unknown" ? value.marks | (value.deepMarks & ~SECRET) : value.marks) & ~INEXACT;
}

/**
 * The marks of `value` that reach a result which waits for an unknown from `origin`. In some places OpenTofu drops
 * them until the result is known, which for an offline unknown it might have been.
 */
export function marksWhileWaiting(value: Value, origin: Origin | undefined): Marks {
  return origin?.offline === true ? outerMarks(value) : outerMarks(value) & ~SECRET;
}

/** An unknown that depends on `sources`, with their origin and their marks. */
export function unknownFrom(type: Type, sources: readonly Value[], refinements = NO_REFINEMENTS): UnknownValue {
  let origin: Origin | undefined;
  let marks = NO_MARKS;
  for (const source of sources) {
    origin = joinOrigins(origin, source.origin);
    marks |= outerMarks(source);
  }
  return new UnknownValue(type, origin, refinements, marks);
}

/** Gives an origin to each unknown part that has none. */
export function withOrigin(value: Value, origin: Origin | undefined): Value {
  if (value.whollyKnown || origin === undefined || value.origin !== undefined) return value;
  if (value.kind === "unknown") return new UnknownValue(value.type, origin, value.refinements, value.marks);
  return mapParts(value, (part) => withOrigin(part, origin));
}

/** An attribute of an unknown whose type is not decided. An open object knows some, and names the others. */
export function attributeOfUnknown({ refinements, origin, marks }: UnknownValue, name: string): Value {
  const listed = refinements.attributes?.get(name);
  if (listed !== undefined) return withMarks(listed, marks);
  const isNamed = refinements.attributes !== undefined && origin !== undefined;
  const from = isNamed ? { ...origin, subject: `${origin.subject}.${name}` } : origin;
  return new UnknownValue(dynamicType, from, NO_REFINEMENTS, marks);
}

/** OpenTofu may know the type that is missing here, so a clash of types proves nothing. */
export function hasOfflineType(value: Value): boolean {
  if (value.origin?.offline !== true) return false;
  if (isSequence(value)) return value.items.some(hasOfflineType);
  if (isMapping(value)) return [...value.entries.values()].some(hasOfflineType);
  return measureType(value.type).hasDynamic;
}

export function isNotNull(value: Value): boolean {
  return value.kind === "unknown" ? value.refinements.notNull === true : value.kind !== "null";
}

export function refineNotNull(value: Value): Value {
  if (value.kind !== "unknown" || value.type.kind === "dynamic" || isNotNull(value)) return value;
  return withMarks(refinedUnknown(value.type, value.origin, { ...value.refinements, notNull: true }), value.marks);
}

/** The least and the greatest length that a collection, tuple or object can turn out to have. */
export function lengthBounds(value: Value): { minLength: number; maxLength: number } {
  const exactly = (length: number): ReturnType<typeof lengthBounds> => ({ minLength: length, maxLength: length });
  if (isMapping(value)) return exactly(value.entries.size);
  if (isSequence(value)) {
    const { length } = value.items;
    return value.kind === "set" && !value.whollyKnown ? { minLength: 1, maxLength: length } : exactly(length);
  }
  if (value.type.kind === "tuple") return exactly(value.type.elements.length);
  if (value.type.kind === "object") return exactly(value.type.attributes.size);
  const { minLength = 0, maxLength = Infinity } = value.kind === "unknown" ? value.refinements : NO_REFINEMENTS;
  return { minLength, maxLength };
}

/** The least and the greatest that a number can turn out to be. */
export function numberBounds(value: Value): { least: Numeric; greatest: Numeric } {
  if (value.kind === "number") return { least: value.value, greatest: value.value };
  const { lower, upper } = value.kind === "unknown" ? value.refinements : NO_REFINEMENTS;
  return { least: lower?.value ?? -Infinity, greatest: upper?.value ?? Infinity };
}

/** An unknown, unless the refinements leave only one number or one length. */
export function refinedUnknown(type: Type, origin: Origin | undefined, refinements: Refinements): Value {
  const { notNull, lower, upper, minLength, maxLength } = refinements;
  if (notNull !== true) return unknownValue(type, origin, refinements);
  if (lower?.inclusive === true && upper?.inclusive === true && compareNumbers(lower.value, upper.value) === 0) {
    return numberValue(lower.value);
  }
  if (minLength !== undefined && minLength === maxLength) {
    const items = (element: Type): Value[] => new Array<Value>(minLength).fill(unknownValue(element, origin));
    if (type.kind === "list") return listValue(type.element, items(type.element));
    if (type.kind === "set" && minLength <= 1) return new SequenceValue("set", items(type.element), type, NO_MARKS);
    if (type.kind === "map" && minLength === 0) return mapValue(type.element, new Map());
  }
  return unknownValue(type, origin, refinements);
}

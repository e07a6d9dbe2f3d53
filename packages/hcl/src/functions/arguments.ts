import { ValueError } from "../diagnostics/failure";
import { NO_MARKS, type Marks } from "../values/marks";
import { compareNumbers, fromBigInt, isInteger, toDouble, type Numeric } from "../values/number";
import { joinOrigins, type Origin } from "../values/origin";
import { dynamicType, type Type } from "../values/type";
import { unify } from "../values/unify";
import { outerMarks } from "../values/unknown";
import { NOT_NULL, unknownValue, type Refinements, type UnknownValue, type Value } from "../values/value";

/** For a function that moves elements about without looking at them. */
export const PARTS_AS_THEY_ARE = { unknown: "inside", marks: true } as const;

export const LARGEST_INT64 = 2n ** 63n - 1n;

// An `argument` index makes the summary "Invalid function argument", so it is given only where OpenTofu gives one.

/** Runs `work`, and blames one argument, or none, if it fails. */
export function blaming<T>(argument: number | undefined, work: () => T): T {
  try {
    return work();
  } catch (failure) {
    throw failure instanceof ValueError ? new ValueError(failure.message, argument) : failure;
  }
}

/** Counts and positions are 64-bit integers. Past 2^53 the result is only near, which is still past any length. */
export function wholeNumber(value: Numeric, argument?: number): number {
  if (typeof value === "number" && Number.isSafeInteger(value)) return value;
  if (!isInteger(value)) throw new ValueError("a whole number is required", argument);
  const fits =
    compareNumbers(value, fromBigInt(LARGEST_INT64)) <= 0 && compareNumbers(value, fromBigInt(~LARGEST_INT64)) >= 0;
  if (!fits) throw new ValueError("the number must fit in 64 bits", argument);
  return toDouble(value);
}

/** An unknown result that remembers where the unknowns among `inputs` came from. */
export function unknownResult(type: Type, inputs: readonly Value[], refinements: Refinements = NOT_NULL): UnknownValue {
  let origin: Origin | undefined;
  for (const input of inputs) origin = joinOrigins(origin, input.origin);
  return unknownValue(type, origin, type.kind === "dynamic" ? undefined : refinements);
}

/** The marks on the values themselves, without those of their parts. */
export function marksOf(values: readonly Value[]): Marks {
  let marks = NO_MARKS;
  for (const value of values) marks |= value.marks;
  return marks;
}

/**
 * The marks of a result that waits for an unknown argument. OpenTofu drops them until the argument is known, which
 * for an offline unknown it might have been.
 */
export function marksWhileUnknown(args: readonly Value[]): Marks {
  if (!args.some((arg) => arg.kind === "unknown" && arg.origin?.offline === true)) return NO_MARKS;
  return args.reduce((marks, arg) => marks | outerMarks(arg), NO_MARKS);
}

/** An unknown of which not even the type is known. */
export function isUntyped(value: Value): boolean {
  return value.kind === "unknown" && value.type.kind === "dynamic";
}

/** The kind of a value's type, without working out the type of each of its parts. */
export function typeKind(value: Value): Type["kind"] {
  return value.kind === "unknown" || value.kind === "null" ? value.type.kind : value.kind;
}

/** For `returns`: most functions give an untyped result for an untyped argument, whatever else they were given. */
export function onceTyped(resultType: (args: readonly Value[]) => Type): (args: readonly Value[]) => Type {
  return (args) => (args.some(isUntyped) ? dynamicType : resultType(args));
}

/** For `returns`, which gets as many arguments as the function has parameters. */
export function argumentType(args: readonly Value[], index: number): Type {
  return args[index]?.type ?? dynamicType;
}

export function elementType(collection: Type): Type {
  return "element" in collection ? collection.element : dynamicType;
}

/** `what` names the values in the plural: "the arguments". */
export function commonType(types: readonly Type[], what: string, argument?: number): Type {
  const type = unify(types);
  if (type === undefined) throw new ValueError(`${what} must all convert to one type`, argument);
  return type;
}

export function wrongKind(expected: string, value: Value, argument?: number): ValueError {
  const kind = typeKind(value);
  return new ValueError(`${expected} is required, not ${kind === "object" ? "an" : "a"} ${kind}`, argument);
}

/** The text of each item of a known list of strings. */
export function textsOf(items: readonly Value[], argument?: number): string[] {
  return items.map((item, index) => {
    if (item.kind !== "string") throw new ValueError(`element ${index} is null; compact() removes nulls`, argument);
    return item.value;
  });
}

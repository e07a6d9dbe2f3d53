import { Refusal, ValueError } from "../diagnostics/failure";
import type { CallContext, HclFunction, Parameter } from "../functions/define";
import { isLimit } from "../limits";
import { convert } from "../values/convert";
import { isInexact } from "../values/inexact";
import { unmarkDeep, withMarks } from "../values/marking";
import { NO_MARKS, SECRET, type Marks } from "../values/marks";
import { joinOrigins, type Origin } from "../values/origin";
import { underEveryReading } from "../values/readings";
import { marksWhileWaiting, refineNotNull, withOrigin } from "../values/unknown";
import { unknownValue, type Value } from "../values/value";

export function parameterAt({ parameters, variadic }: HclFunction, index: number): Parameter | undefined {
  return parameters[index] ?? variadic;
}

/**
 * Does for every function what its parameters do not claim: conversion, nulls, unknowns and marks.
 * Throws a ValueError or a Refusal, neither of which quotes a secret.
 */
export function callFunction(fn: HclFunction, args: readonly Value[], context: CallContext): Value {
  if (args.length < fn.parameters.length) throw new ValueError("too few arguments");
  if (arePlain(fn, args)) {
    const given = fn.invoke(args, context);
    return given.whollyKnown || fn.mayReturnNull === true ? given : refineNotNull(given);
  }
  if (!args.some(isInexact)) return callOnExact(fn, args, context);
  // A parameter's type often settles the form, and then one call is enough.
  const settled = args.map((arg, index) => {
    const parameter = parameterAt(fn, index);
    return parameter !== undefined && "value" in arg ? checkArgument(arg, parameter, index) : arg;
  });
  return underEveryReading(settled, (exact) => callOnExact(fn, exact, context));
}

/** Most calls take only known, unmarked values of the right type, which leave nothing to see to. */
function arePlain({ parameters, variadic }: HclFunction, args: readonly Value[]): boolean {
  for (let index = 0, fixed = parameters.length; index < args.length; index++) {
    const arg = args[index] as Value;
    const wanted = (index < fixed ? parameters[index] : variadic)?.type.kind;
    const { kind } = arg;
    if (arg.deepMarks !== NO_MARKS) return false;
    if (wanted === "dynamic" ? kind === "null" || !arg.whollyKnown : wanted !== kind || arg.depth > 0) return false;
  }
  return true;
}

function callOnExact(fn: HclFunction, args: readonly Value[], context: CallContext): Value {
  let marks = NO_MARKS;
  let origin: Origin | undefined;
  let canRun = true;
  const prepared = args.slice();
  for (let index = 0; index < prepared.length; index++) {
    const parameter = parameterAt(fn, index);
    if (parameter === undefined) throw new ValueError("too many arguments");
    const arg = (prepared[index] = checkArgument(prepared[index] as Value, parameter, index));
    if (!arg.whollyKnown) {
      origin = joinOrigins(origin, arg.origin);
      canRun &&= acceptsUnknown(parameter, arg);
    }
    if (arg.deepMarks === NO_MARKS || parameter.handles?.marks === true) continue;
    marks |= arg.deepMarks;
    prepared[index] = unmarkDeep(arg);
  }
  try {
    const given = canRun ? fn.invoke(prepared, context) : unknownResult(fn, prepared);
    if (origin === undefined && marks === NO_MARKS && given.whollyKnown) return given;
    const result = withOrigin(given, origin);
    const resultMarks = canRun ? marks : marksOfUnknownResult(fn, args, origin);
    return withMarks(fn.mayReturnNull === true ? result : refineNotNull(result), resultMarks);
  } catch (failure) {
    throw args.some((arg) => (arg.deepMarks & SECRET) !== 0) ? withoutDetail(failure) : failure;
  }
}

function checkArgument(given: Value, parameter: Parameter, index: number): Value {
  let arg: Value;
  try {
    arg = convert(given, parameter.type);
  } catch (failure) {
    throw failure instanceof ValueError ? new ValueError(failure.message, index) : failure;
  }
  if (arg.kind !== "null" || parameter.handles?.null === true) return arg;
  throw new ValueError("it must not be null", index);
}

function acceptsUnknown({ handles }: Parameter, arg: Value): boolean {
  return handles?.unknown === "anywhere" || (handles?.unknown === "inside" && arg.kind !== "unknown");
}

function unknownResult({ returns }: HclFunction, args: readonly Value[]): Value {
  return unknownValue(typeof returns === "function" ? returns(args) : returns, undefined);
}

function marksOfUnknownResult(fn: HclFunction, args: readonly Value[], origin: Origin | undefined): Marks {
  return args.reduce((marks, arg, index) => {
    const { marksUnknownResult, handles } = parameterAt(fn, index) ?? {};
    return marks | ((marksUnknownResult ?? handles?.marks !== true) ? arg.deepMarks : marksWhileWaiting(arg, origin));
  }, NO_MARKS);
}

/** A function sees its arguments unmarked, so what it says of them may quote a secret. */
function withoutDetail(failure: unknown): unknown {
  if (failure instanceof ValueError) {
    return new ValueError("the cause is not shown, because an argument is sensitive", failure.argument);
  }
  if (!(failure instanceof Refusal) || isLimit(failure)) return failure;
  return new Refusal(failure.summary, "The cause is not shown, because an argument is sensitive.");
}

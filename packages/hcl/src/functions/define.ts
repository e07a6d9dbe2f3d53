import type { Gap } from "../diagnostics/diagnostic";
import type { Range } from "../diagnostics/range";
import type { Environment } from "../environment";
import type { Expression } from "../syntax/ast";
import type { TypeConstraint } from "../values/constraint";
import type { Numeric } from "../values/number";
import { stringType, type Type } from "../values/type";
import {
  boolValue,
  numberValue,
  stringValue,
  type MappingValue,
  type NumberValue,
  type SequenceValue,
  type Value,
} from "../values/value";

/** What a function sees to itself. Whatever it leaves out, the caller sees to. */
export interface Handles {
  /** Otherwise a null argument is an error. */
  readonly null?: boolean;
  /** Otherwise an unknown in any part makes the result unknown. `inside` takes a known collection with unknown parts. */
  readonly unknown?: "inside" | "anywhere";
  /** Otherwise the marks of every part come off the argument, and go on the result. */
  readonly marks?: boolean;
  /** Otherwise each call pays for one pass over the whole argument. */
  readonly steps?: boolean;
}

export interface Parameter<T extends Type = Type, H extends Handles | undefined = Handles | undefined> {
  readonly name: string;
  /** The argument is converted to this first. */
  readonly type: T;
  readonly handles: H;
  /** Whether an unknown result takes the argument's marks. By default it does, unless the function handles marks. */
  readonly marksUnknownResult?: boolean;
}

export interface CallContext {
  readonly environment: Environment;
  readonly range: Range;
  /** Counts work against the expression's budget; call it before work that can outgrow the arguments. */
  spend(steps: number): void;
  reportGap(gap: Omit<Gap, "range">): void;
  /** Refuses a result of this `size` before it is built, if it would pass the limit. */
  reserve(size: number): void;
  /** Evaluates a template that sees only `variables`, and the caller's functions. Throws on an error in it. */
  evaluateTemplate(template: Expression, variables: ReadonlyMap<string, Value>): Value;
}

export interface HclFunction {
  readonly description: string;
  readonly parameters: readonly Parameter[];
  /** Takes any number of further arguments. */
  readonly variadic?: Parameter | undefined;
  /** The type of the result when an argument is unknown. The function form may throw a ValueError for a wrong type. */
  readonly returns: Type | ((args: readonly Value[]) => Type);
  /** Otherwise an unknown result is refined as not null. */
  readonly mayReturnNull?: boolean | undefined;
  /** For a function whose last argument is a type: the function of the other arguments. */
  readonly withType?: ((constraint: TypeConstraint) => HclFunction) | undefined;
  /** Gets checked and converted arguments. Throws a ValueError or a Refusal to fail. */
  invoke(args: readonly Value[], context: CallContext): Value;
}

/** A string, number or bool arrives bare, unless its parameter has `handles`. */
type Argument<P> =
  P extends Parameter<infer T, infer H>
    ? H extends { null: true } | { unknown: "anywhere" }
      ? Value
      : T["kind"] extends "list" | "set" | "tuple"
        ? SequenceValue
        : T["kind"] extends "map" | "object"
          ? MappingValue
          : H extends undefined
            ? Bare<T>
            : T["kind"] extends "number"
              ? NumberValue
              : Value
    : never;

type Bare<T extends Type> = T["kind"] extends "string"
  ? string
  : T["kind"] extends "number"
    ? Numeric
    : T["kind"] extends "bool"
      ? boolean
      : Value;

type Arguments<P extends readonly Parameter[], V> = [
  ...{ [Index in keyof P]: Argument<P[Index]> },
  ...(V extends Parameter ? [rest: readonly Argument<V>[]] : []),
  context: CallContext,
];

interface Definition<P extends readonly Parameter[], V extends Parameter | undefined> extends Omit<
  HclFunction,
  "invoke" | "withType"
> {
  readonly parameters: P;
  readonly variadic?: V;
  /** Variadic arguments arrive as one array, since spreading a long one would overflow the stack. */
  readonly run: (...args: Arguments<P, V>) => Value | string | boolean | Numeric;
}

export function parameter<T extends Type>(name: string, type: T): Parameter<T, undefined>;
export function parameter<T extends Type, const H extends Handles>(name: string, type: T, handles: H): Parameter<T, H>;
export function parameter(name: string, type: Type, handles?: Handles): Parameter {
  return { name, type, handles };
}

/** A string whose marks reach the result only once that is known. */
export function lateMarkedText(name: string): Parameter<typeof stringType, undefined> {
  return { ...parameter(name, stringType), marksUnknownResult: false };
}

export function defineFunction<const P extends readonly Parameter[], V extends Parameter | undefined = undefined>(
  definition: Definition<P, V>,
): HclFunction {
  const { description, parameters, variadic, returns, mayReturnNull } = definition;
  const run = definition.run as (...args: unknown[]) => Value | string | boolean | Numeric;
  const { length } = parameters;
  const bare = parameters.map(arrivesBare);
  const restIsBare = variadic !== undefined && arrivesBare(variadic);
  function invoke(args: readonly Value[], context: CallContext): Value {
    // The commonest forms are spelt out, which saves building and spreading an array.
    if (length === 1 && variadic !== undefined)
      return wrap(run(bare[0] ? unwrap(args[0]) : args[0], restOf(args, 1, restIsBare), context));
    if (variadic === undefined && length > 0 && length <= 3) {
      const one = bare[0] ? unwrap(args[0]) : args[0];
      if (length === 1) return wrap(run(one, context));
      const two = bare[1] ? unwrap(args[1]) : args[1];
      if (length === 2) return wrap(run(one, two, context));
      return wrap(run(one, two, bare[2] ? unwrap(args[2]) : args[2], context));
    }
    const passed = bare.map((isBare, index) => (isBare ? unwrap(args[index]) : args[index]));
    if (variadic !== undefined) passed.push(restOf(args, length, restIsBare));
    passed.push(context);
    return wrap(run(...passed));
  }
  return { description, parameters, variadic, returns, mayReturnNull, invoke };
}

function arrivesBare({ handles, type: { kind } }: Parameter): boolean {
  return handles === undefined && (kind === "string" || kind === "number" || kind === "bool");
}

function unwrap(arg: Value | undefined): unknown {
  return (arg as { readonly value: unknown }).value;
}

function restOf(args: readonly Value[], first: number, isBare: boolean): unknown[] {
  return isBare ? args.slice(first).map(unwrap) : args.slice(first);
}

function wrap(result: Value | string | boolean | Numeric): Value {
  if (typeof result === "string") return stringValue(result);
  if (typeof result === "boolean") return boolValue(result);
  return typeof result === "object" && "kind" in result ? result : numberValue(result);
}

import { ValueError } from "../diagnostics/failure";
import { convert } from "../values/convert";
import { equals } from "../values/equality";
import type { Numeric } from "../values/number";
import { stablePrefix } from "../values/prefix";
import { PART_SIZE } from "../values/summary";
import { dynamicType, numberType, stringType, type Type } from "../values/type";
import { lengthBounds, refinedUnknown } from "../values/unknown";
import type { Refinements, Value } from "../values/value";
import { blaming, isUntyped, wholeNumber } from "./arguments";
import { defineFunction, parameter, type CallContext, type HclFunction } from "./define";

// Each gives its first argument back. An unknown one comes back with what is assumed of it, and a known one is checked.

const AS_IT_IS = { null: true, unknown: "anywhere" } as const;

function broken(): ValueError {
  return new ValueError("the assumption does not hold", 0);
}

function refined(value: Value, more: Refinements): Value {
  return value.kind === "unknown" ? refinedUnknown(value.type, value.origin, { ...value.refinements, ...more }) : value;
}

const assumeequal = defineFunction({
  description: "Gives the expected value at once, and fails if the actual one turns out to differ.",
  parameters: [
    parameter("actual", dynamicType, { ...AS_IT_IS, marks: true }),
    parameter("expected", dynamicType, { ...AS_IT_IS, marks: true }),
  ],
  returns: dynamicType,
  mayReturnNull: true,
  run(actual, expected) {
    const same = equals(
      blaming(0, () => convert(actual, expected.type)),
      expected,
    );
    if (same.kind === "bool" && !same.value) throw broken();
    return expected;
  },
});

const assumenotnull = defineFunction({
  description: "Promises that a value will not be null.",
  parameters: [parameter("value", dynamicType, AS_IT_IS)],
  returns: dynamicType,
  run(value) {
    if (value.kind === "null") throw broken();
    // OpenTofu may know the type of what is unknown only offline.
    if (isUntyped(value) && value.origin?.offline !== true)
      throw new ValueError("its type must be known; give it one with convert", 0);
    return refined(value, { notNull: true });
  },
});

const assumestringprefix = defineFunction({
  description: "Promises that a string will start with a prefix.",
  parameters: [parameter("value", stringType, AS_IT_IS), parameter("prefix", stringType)],
  returns: stringType,
  mayReturnNull: true,
  run(value, written) {
    const prefix = stablePrefix(written);
    if (value.kind === "string" && !value.value.startsWith(prefix)) throw broken();
    const known = value.kind === "unknown" ? (value.refinements.prefix ?? "") : "";
    if (known.startsWith(prefix)) return value;
    if (!prefix.startsWith(known)) throw broken();
    return refined(value, { prefix });
  },
});

function withLength(value: Value, least: Numeric, most: Numeric | undefined, context: CallContext): Value {
  const bounds = lengthBounds(value);
  const minLength = Math.max(bounds.minLength, wholeNumber(least, 1));
  const maxLength = Math.min(bounds.maxLength, most === undefined ? Infinity : wholeNumber(most, 1));
  if (value.kind === "null") return value;
  if (minLength > maxLength) throw broken();
  // A list whose length is settled gets its elements.
  if (minLength === maxLength) context.reserve(minLength * PART_SIZE);
  return refined(value, { minLength, maxLength: maxLength === Infinity ? undefined : maxLength });
}

function lengthFunctions(kind: "list" | "set" | "map"): Record<string, HclFunction> {
  const type: Type = { kind, element: dynamicType };
  const collection = parameter("value", type, AS_IT_IS);
  const [min, max] = [parameter("min_length", numberType), parameter("max_length", numberType)];
  const common = { returns: type, mayReturnNull: true };
  return {
    [`assume${kind}length`]: defineFunction({
      ...common,
      description: `Promises that the length of a ${kind} will be between two bounds.`,
      parameters: [collection, min, max],
      run: withLength,
    }),
    [`assume${kind}lengthmin`]: defineFunction({
      ...common,
      description: `Promises that a ${kind} will have at least this many elements.`,
      parameters: [collection, min],
      run: (value, least, context) => withLength(value, least, undefined, context),
    }),
    [`assume${kind}lengthmax`]: defineFunction({
      ...common,
      description: `Promises that a ${kind} will have at most this many elements.`,
      parameters: [collection, max],
      run: (value, most, context) => withLength(value, 0, most, context),
    }),
  };
}

export const assumeFunctions: Readonly<Record<string, HclFunction>> = {
  assumeequal,
  assumenotnull,
  assumestringprefix,
  ...lengthFunctions("list"),
  ...lengthFunctions("set"),
  ...lengthFunctions("map"),
};

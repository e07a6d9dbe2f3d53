import { ValueError } from "../diagnostics/failure";
import { convert } from "../values/convert";
import { boolType, dynamicType, listType, type Type } from "../values/type";
import { isSequence, nullValue, type Value } from "../values/value";
import { argumentType, commonType, elementType, onceTyped, typeKind, unknownResult, wrongKind } from "./arguments";
import { defineFunction, parameter, type HclFunction } from "./define";
import { hasKnownLength } from "./length";

function isTrue(value: Value): boolean {
  return value.kind === "bool" && value.value;
}

const conditions = [parameter("conditions", listType(boolType), { unknown: "inside" })] as const;

const alltrue = defineFunction({
  description: "Tells whether every element is true.",
  parameters: conditions,
  returns: boolType,
  run: (list) => {
    const exception = list.items.find((item) => !isTrue(item));
    return exception?.kind === "unknown" ? unknownResult(boolType, [list]) : exception === undefined;
  },
});

const anytrue = defineFunction({
  description: "Tells whether any element is true.",
  parameters: conditions,
  returns: boolType,
  run: (list) => list.items.some(isTrue) || (list.whollyKnown ? false : unknownResult(boolType, [list])),
});

const candidates = parameter("values", dynamicType, { null: true, unknown: "anywhere" });

function coalescedType(values: readonly Value[]): Type {
  return commonType(
    values.map((value) => value.type),
    "the arguments",
  );
}

const coalesce = defineFunction({
  description: "Gives the first argument that is neither null nor an empty string.",
  parameters: [],
  variadic: candidates,
  returns: coalescedType,
  run: (values) => {
    const type = coalescedType(values);
    for (const value of values) {
      if (value.kind === "unknown") return unknownResult(type, values);
      if (value.kind === "null" || (value.kind === "string" && value.value === "" && type.kind === "string")) continue;
      try {
        return convert(value, type);
      } catch (failure) {
        // OpenTofu passes over an argument that does not convert.
        if (!(failure instanceof ValueError)) throw failure;
      }
    }
    throw new ValueError("every argument is null or an empty string; end with a fallback that is neither");
  },
});

/** Arguments after an unknown one are not checked. */
function checkLists(values: readonly Value[]): void {
  for (const value of values) {
    if (value.kind === "unknown") return;
    if (typeKind(value) !== "list" && typeKind(value) !== "tuple") throw wrongKind("a list or tuple", value);
  }
}

const coalescelist = defineFunction({
  description: "Gives the first list that is not empty.",
  parameters: [],
  variadic: candidates,
  returns: dynamicType,
  run: (values) => {
    checkLists(values);
    const chosen = values.find((value) => value.kind === "unknown" || (isSequence(value) && value.items.length > 0));
    if (chosen === undefined) throw new ValueError("every list is empty; end with one that is not");
    return chosen.kind === "unknown" ? unknownResult(dynamicType, values) : chosen;
  },
});

function onlyType(type: Type): Type {
  if (type.kind === "list" || type.kind === "set") return type.element;
  if (type.kind === "tuple" && type.elements.length <= 1) return type.elements[0] ?? dynamicType;
  throw notSingle();
}

function notSingle(): ValueError {
  return new ValueError("a list, set or tuple with no more than one element is required", 0);
}

const one = defineFunction({
  description: "Gives the only element of a collection, or null if it has none.",
  parameters: [parameter("collection", dynamicType, { unknown: "inside" })],
  returns: onceTyped((args) => onlyType(argumentType(args, 0))),
  mayReturnNull: true,
  run: (collection) => {
    if (!isSequence(collection)) throw notSingle();
    if (!hasKnownLength(collection)) return unknownResult(elementType(collection.type), [collection], {});
    if (collection.items.length > 1) throw notSingle();
    return collection.items[0] ?? nullValue(elementType(collection.type));
  },
});

export const choiceFunctions: Readonly<Record<string, HclFunction>> = { alltrue, anytrue, coalesce, coalescelist, one };

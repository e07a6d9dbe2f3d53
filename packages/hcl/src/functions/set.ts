import { ValueError } from "../diagnostics/failure";
import { convert } from "../values/convert";
import { valueKey } from "../values/equality";
import { withMarks } from "../values/marking";
import { setValue } from "../values/set";
import { PART_SIZE } from "../values/summary";
import { dynamicType, listType, setType, tupleType, type CollectionType, type Type } from "../values/type";
import { lengthBounds, refinedUnknown } from "../values/unknown";
import { isSequence, listValue, tupleValue, type Value } from "../values/value";
import {
  commonType,
  elementType,
  isUntyped,
  marksOf,
  marksWhileUnknown,
  typeKind,
  unknownResult,
  wrongKind,
} from "./arguments";
import { defineFunction, parameter, type CallContext, type HclFunction } from "./define";
import { hasKnownLength } from "./length";

type Members = readonly Value[];

const anySet = setType(dynamicType);

/** OpenTofu bounds the length of an unknown product only while the factors and the product are this small. */
const LONGEST_BOUNDED_FACTOR = 1024;
const LONGEST_BOUNDED_PRODUCT = 2048;

function itemsOf(value: Value): Members {
  return isSequence(value) ? value.items : [];
}

/** An empty set with no element type, as `[]` makes, fits any other. */
function commonSetType(sets: readonly Value[]): Type {
  const typed = sets.filter(
    (set) => set.kind === "unknown" || itemsOf(set).length > 0 || elementType(set.type).kind !== "dynamic",
  );
  if (typed.length === 0) return anySet;
  return setType(
    commonType(
      typed.map((set) => elementType(set.type)),
      "the elements of the sets",
    ),
  );
}

function combine(sets: readonly Value[], operation: (left: Members, right: Members) => Members): Value {
  const type = commonSetType(sets);
  return setValue(elementType(type), sets.map((set) => itemsOf(convert(set, type))).reduce(operation));
}

function keepIf(isInRight: boolean): (left: Members, right: Members) => Members {
  return (left, right) => {
    const keys = new Set(right.map((member) => valueKey(member)));
    return left.filter((member) => keys.has(valueKey(member)) === isInRight);
  };
}

const setunion = defineFunction({
  description: "Gives the elements that are in any of the sets.",
  parameters: [parameter("first", anySet, { unknown: "inside" })],
  variadic: parameter("others", anySet, { unknown: "inside" }),
  returns: commonSetType,
  run: (first, others) => {
    const sets = [first, ...others];
    const type = commonSetType(sets);
    return setValue(
      elementType(type),
      sets.flatMap((set) => itemsOf(convert(set, type))),
    );
  },
});

const setintersection = defineFunction({
  description: "Gives the elements that are in all of the sets.",
  parameters: [parameter("first", anySet)],
  variadic: parameter("others", anySet),
  returns: commonSetType,
  run: (first, others) => combine([first, ...others], keepIf(true)),
});

const setsubtract = defineFunction({
  description: "Gives the elements of one set that are not in another.",
  parameters: [parameter("set", anySet), parameter("unwanted", anySet)],
  returns: commonSetType,
  run: (set, unwanted) => combine([set, unwanted], keepIf(false)),
});

function factorType(factor: Value, argument: number): Type {
  const { type } = factor;
  if (type.kind === "list" || type.kind === "set") return type.element;
  if (type.kind !== "tuple") throw wrongKind("a list, set or tuple", factor, argument);
  return type.elements.length === 0 ? dynamicType : commonType(type.elements, "the elements", argument);
}

function unknownProduct(type: CollectionType, factors: readonly Value[]): Value {
  const unknown = unknownResult(type, factors);
  const lengths = factors.map((factor) =>
    isSequence(factor) && !hasKnownLength(factor) ? Infinity : lengthBounds(factor).maxLength,
  );
  const maxLength = lengths.reduce((product, length) => product * length);
  if (lengths.some((length) => length > LONGEST_BOUNDED_FACTOR) || maxLength > LONGEST_BOUNDED_PRODUCT) return unknown;
  return refinedUnknown(type, unknown.origin, { notNull: true, minLength: Math.min(1, maxLength), maxLength });
}

function combinations(factors: readonly Members[], context: CallContext): Value[] {
  if (factors.some((factor) => factor.length === 0)) return [];
  const count = factors.reduce((product, factor) => product * factor.length, 1);
  const meanSizes = factors.map((factor) => factor.reduce((size, item) => size + item.size, 0) / factor.length);
  context.reserve(count * meanSizes.reduce((total, size) => total + size, PART_SIZE));
  context.spend(count);
  return Array.from({ length: count }, (_, index) => {
    let stride = count;
    return tupleValue(
      factors.flatMap((factor) => {
        stride /= factor.length;
        return factor[Math.floor(index / stride) % factor.length] ?? [];
      }),
    );
  });
}

function collect({ kind, element }: CollectionType, items: Members): Value {
  return kind === "list" ? listValue(element, items) : setValue(element, items);
}

const setproduct = defineFunction({
  description: "Gives every way to take one element from each collection: as a list, unless one of them is a set.",
  parameters: [],
  variadic: parameter("collections", dynamicType, { unknown: "anywhere", marks: true }),
  returns: dynamicType,
  run: (factors, context) => {
    const marks = marksOf(factors);
    if (factors.some(isUntyped)) return withMarks(unknownResult(dynamicType, factors), marksWhileUnknown(factors));
    if (factors.length < 2) throw new ValueError("at least two collections are required");
    const types = factors.map(factorType);
    const type = (factors.some((factor) => typeKind(factor) === "set") ? setType : listType)(tupleType(types));
    if (!factors.every((factor) => isSequence(factor) && hasKnownLength(factor))) {
      return withMarks(unknownProduct(type, factors), marks);
    }
    const members = factors.map((factor, index) =>
      itemsOf(factor).map((item) => convert(item, types[index] ?? dynamicType)),
    );
    return withMarks(collect(type, combinations(members, context)), marks);
  },
});

export const setFunctions: Readonly<Record<string, HclFunction>> = {
  setintersection,
  setproduct,
  setsubtract,
  setunion,
};

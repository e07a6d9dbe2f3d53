import { ValueError } from "../diagnostics/failure";
import { convert } from "../values/convert";
import { withMarks, withoutMarks } from "../values/marking";
import { NO_MARKS } from "../values/marks";
import { modulo, type Numeric } from "../values/number";
import { compareText } from "../values/text";
import { dynamicType, listType, numberType, stringType, tupleType, type Type } from "../values/type";
import { unify } from "../values/unify";
import { lengthBounds, refinedUnknown } from "../values/unknown";
import { isSequence, listValue, stringValue, tupleValue, type SequenceValue, type Value } from "../values/value";
import {
  argumentType,
  elementType,
  marksOf,
  onceTyped,
  PARTS_AS_THEY_ARE,
  textsOf,
  typeKind,
  unknownResult,
  wholeNumber,
  wrongKind,
} from "./arguments";
import { defineFunction, parameter, type HclFunction } from "./define";
import { hasKnownLength } from "./length";

/** A tuple if `source` is one and otherwise a list, with the marks of `source`. */
function like(source: SequenceValue, items: readonly Value[]): Value {
  return withMarks(
    source.kind === "tuple" ? tupleValue(items) : listValue(elementType(source.type), items),
    source.marks,
  );
}

function notOrdered(value: Value, argument?: number): ValueError {
  return wrongKind("a list or tuple", value, argument);
}

function ordered(value: Value, argument?: number): SequenceValue {
  if (value.kind !== "list" && value.kind !== "tuple") throw notOrdered(value, argument);
  return value;
}

function wrapAround(index: Numeric, length: number): number {
  wholeNumber(index);
  if (length === 0) throw new ValueError("the list is empty, so it has no element to give");
  return (wholeNumber(modulo(index, length)) + length) % length;
}

const element = defineFunction({
  description: "Gives the element at an index, which wraps around at both ends.",
  parameters: [parameter("list", dynamicType, PARTS_AS_THEY_ARE), parameter("index", numberType)],
  returns: onceTyped(([list, index]) => {
    if (list === undefined || list.type.kind === "list") return elementType(list?.type ?? dynamicType);
    if (list.type.kind !== "tuple") throw notOrdered(list);
    const { elements } = list.type;
    return index?.kind === "number" ? (elements[wrapAround(index.value, elements.length)] ?? dynamicType) : dynamicType;
  }),
  mayReturnNull: true,
  run: (list, index) => {
    const { items, marks } = ordered(list);
    return withMarks(items[wrapAround(index, items.length)] ?? list, marks);
  },
});

function sliceBounds(start: Numeric, end: Numeric, length: number): [start: number, end: number] {
  const from = wholeNumber(start, 1);
  const to = wholeNumber(end, 2);
  if (from < 0) throw new ValueError("the start must not be negative", 1);
  if (to > length) throw new ValueError("the end must not be past the length of the list", 2);
  if (from > to) throw new ValueError("the start must not be past the end", 1);
  return [from, to];
}

const slice = defineFunction({
  description: "Takes the elements from a start index up to but not including an end index.",
  parameters: [
    parameter("list", dynamicType, PARTS_AS_THEY_ARE),
    parameter("start", numberType),
    parameter("end", numberType),
  ],
  returns: onceTyped(([list, start, end]) => {
    if (list === undefined) return dynamicType;
    const { type } = list;
    if (type.kind !== "list" && type.kind !== "tuple") throw notOrdered(list, 0);
    const knownLength = isSequence(list) ? list.items.length : Infinity;
    const length = type.kind === "tuple" ? type.elements.length : knownLength;
    const first = start?.kind === "number" ? start.value : 0;
    const [from, to] = sliceBounds(first, end?.kind === "number" ? end.value : first, length);
    if (type.kind !== "tuple") return type;
    return start?.kind === "number" && end?.kind === "number" ? tupleType(type.elements.slice(from, to)) : dynamicType;
  }),
  run: (value, start, end) => {
    const list = ordered(value, 0);
    return like(list, list.items.slice(...sliceBounds(start, end, list.items.length)));
  },
});

const reverse = defineFunction({
  description: "Reverses the order of the elements.",
  parameters: [parameter("list", dynamicType, PARTS_AS_THEY_ARE)],
  returns: onceTyped((args) => {
    const type = argumentType(args, 0);
    if (type.kind === "tuple") return tupleType([...type.elements].reverse());
    if (type.kind === "list" || type.kind === "set") return listType(type.element);
    throw new ValueError("a list, set or tuple is required", 0);
  }),
  run: (list) => {
    if (!isSequence(list)) throw wrongKind("a list, set or tuple", list, 0);
    return like(list, [...list.items].reverse());
  },
});

function commonListType(lists: readonly Value[]): Type | undefined {
  return lists.every((list) => typeKind(list) === "list") ? unify(lists.map((list) => list.type)) : undefined;
}

function concatenatedType(lists: readonly Value[]): Type {
  const common = commonListType(lists);
  if (common !== undefined) return common;
  const types: (readonly Type[])[] = [];
  for (const [index, list] of lists.entries()) {
    if (list.type.kind === "tuple") types.push(list.type.elements);
    else if (list.kind === "unknown" && list.type.kind === "list") return dynamicType;
    else types.push(ordered(list, index).items.map((item) => item.type));
  }
  return tupleType(types.flat());
}

const concat = defineFunction({
  description: "Joins lists end to end.",
  parameters: [],
  variadic: parameter("lists", dynamicType, PARTS_AS_THEY_ARE),
  returns: onceTyped(concatenatedType),
  run: (lists, context) => {
    if (lists.length === 0) throw new ValueError("at least one list is required");
    context.reserve(lists.reduce((size, list) => size + list.size, 0));
    const type = commonListType(lists);
    const items: Value[] = [];
    lists.forEach((list, index) => {
      for (const item of ordered(type === undefined ? list : convert(list, type), index).items) items.push(item);
    });
    if (type === undefined) return withMarks(tupleValue(items), marksOf(lists));
    // Elements whose type is not decided take that of the others.
    const element = items.find((item) => item.type.kind !== "dynamic")?.type ?? elementType(type);
    const typed = elementType(type).kind === "dynamic" ? items.map((item) => convert(item, element)) : items;
    return withMarks(listValue(element, typed), marksOf(lists));
  },
});

/** An open object is an object whatever else it holds, so there is nothing in it to flatten. */
function maySpread(value: Value): boolean {
  if (value.kind !== "unknown" || value.refinements.attributes !== undefined) return false;
  return ["dynamic", "list", "set", "tuple"].includes(value.type.kind);
}

const flatten = defineFunction({
  description: "Puts the elements of each nested list in place of that list, at any depth.",
  parameters: [parameter("list", dynamicType, PARTS_AS_THEY_ARE)],
  returns: dynamicType,
  run: (list) => {
    if (!isSequence(list)) {
      if (!list.whollyKnown) return withMarks(unknownResult(dynamicType, [list]), list.marks);
      throw wrongKind("a list, set or tuple", list);
    }
    const items: Value[] = [];
    const pending: Value[] = [];
    let marks = NO_MARKS;
    function visit(value: Value): void {
      const isPending = isSequence(value) ? !hasKnownLength(value) : maySpread(value);
      if (isPending || isSequence(value)) marks |= value.marks;
      if (isPending) pending.push(value);
      else if (isSequence(value)) value.items.forEach(visit);
      else items.push(value);
    }
    visit(list);
    return withMarks(pending.length > 0 ? unknownResult(dynamicType, pending) : tupleValue(items), marks);
  },
});

const chunklist = defineFunction({
  description: "Cuts a list into lists of a given length. Length 0 keeps it whole.",
  parameters: [parameter("list", listType(dynamicType), PARTS_AS_THEY_ARE), parameter("length", numberType)],
  returns: (args) => listType(argumentType(args, 0)),
  run: (list, lengthArgument) => {
    const length = wholeNumber(lengthArgument);
    if (length < 0) throw new ValueError("the length must not be negative");
    const step = length === 0 ? list.items.length : length;
    const chunks: Value[] = [];
    for (let start = 0; start < list.items.length; start += step) {
      chunks.push(withoutMarks(like(list, list.items.slice(start, start + step))));
    }
    return withMarks(listValue(list.type, chunks), list.marks);
  },
});

const stringList = listType(stringType);

const compact = defineFunction({
  description: "Drops the nulls and empty strings from a list of strings.",
  parameters: [parameter("list", stringList)],
  returns: stringList,
  run: (list) =>
    listValue(
      stringType,
      list.items.filter((item) => item.kind === "string" && item.value !== ""),
    ),
});

const sort = defineFunction({
  description: "Sorts strings by code point.",
  parameters: [parameter("list", stringList, { unknown: "anywhere" })],
  returns: stringList,
  run: (list) => {
    if (isSequence(list) && list.whollyKnown) {
      return listValue(stringType, textsOf(list.items).sort(compareText).map(stringValue));
    }
    return refinedUnknown(stringList, list.origin, { notNull: true, ...lengthBounds(list) });
  },
});

export const sequenceFunctions: Readonly<Record<string, HclFunction>> = {
  chunklist,
  compact,
  concat,
  element,
  flatten,
  reverse,
  slice,
  sort,
};

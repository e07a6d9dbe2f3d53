import { ValueError } from "../diagnostics/failure";
import { SIZE_PER_STEP } from "../limits";
import { needsNewerRelease } from "../releases";
import { convert } from "../values/convert";
import { equals, valueKey } from "../values/equality";
import { boolType, dynamicType, listType, numberType, type Type } from "../values/type";
import { countValue, isSequence, listValue, type SequenceValue, type Value } from "../values/value";
import { argumentType, commonType, elementType, onceTyped, unknownResult, wrongKind } from "./arguments";
import { defineFunction, parameter, type CallContext, type HclFunction } from "./define";

/** A shorter collection is quicker to scan than to index. */
const LONG_COLLECTION = 32;

// A `for` often searches one collection for each element of another, which scanning would make quadratic.
const positionsByItems = new WeakMap<readonly Value[], ReadonlyMap<string, number>>();

function firstPositions({ items, size }: SequenceValue, context: CallContext): ReadonlyMap<string, number> {
  let positions = positionsByItems.get(items);
  if (positions === undefined) {
    context.spend(items.length + size / SIZE_PER_STEP);
    const found = new Map<string, number>();
    items.forEach((item, position) => {
      const key = valueKey(item);
      if (!found.has(key)) found.set(key, position);
    });
    positionsByItems.set(items, (positions = found));
  }
  return positions;
}

interface Match {
  /** Of the first element that is known to be equal. */
  readonly position: number | undefined;
  /** An element before that one may turn out to be equal. */
  readonly isUncertain: boolean;
}

function find(collection: SequenceValue, wanted: Value, context: CallContext): Match {
  const { items, whollyKnown, size } = collection;
  if (items.length >= LONG_COLLECTION && whollyKnown && wanted.whollyKnown && wanted.kind !== "null") {
    return { position: firstPositions(collection, context).get(valueKey(wanted)), isUncertain: false };
  }
  context.spend(items.length + size / SIZE_PER_STEP);
  let isUncertain = false;
  for (const [position, item] of items.entries()) {
    const same = equals(item, wanted);
    if (same.kind !== "bool") isUncertain = true;
    else if (same.value) return { position, isUncertain };
  }
  return { position: undefined, isUncertain };
}

const searchParameters = [
  parameter("collection", dynamicType, { unknown: "inside", steps: true }),
  parameter("value", dynamicType, { unknown: "inside" }),
] as const;

const contains = defineFunction({
  description: "Tells whether a list or set holds a value. Nothing is converted.",
  parameters: [searchParameters[0], parameter("value", dynamicType, { null: true, unknown: "inside" })],
  returns: onceTyped(() => boolType),
  run: (collection, value, context) => {
    if (value.kind === "null") needsNewerRelease("containsNull", context);
    if (!isSequence(collection)) throw wrongKind("a list, set or tuple", collection);
    const { position, isUncertain } = find(collection, value, context);
    return position !== undefined || (isUncertain ? unknownResult(boolType, [collection, value]) : false);
  },
});

const index = defineFunction({
  description: "Gives the position of the first element that equals a value. Nothing is converted.",
  parameters: searchParameters,
  returns: onceTyped(() => numberType),
  run: (list, value, context) => {
    if (list.kind !== "list" && list.kind !== "tuple") throw wrongKind("a list or tuple", list);
    const { position, isUncertain } = find(list, value, context);
    if (isUncertain) return unknownResult(numberType, [list, value]);
    if (position === undefined) throw new ValueError("no element equals the value; check first with contains()");
    return countValue(position);
  },
});

const anyList = listType(dynamicType);

const distinct = defineFunction({
  description: "Keeps the first of each group of equal elements.",
  parameters: [parameter("list", anyList)],
  returns: (args) => argumentType(args, 0),
  run: (list) => {
    const seen = new Set<string>();
    const items = list.items.filter((item) => seen.size < seen.add(valueKey(item)).size);
    return items.length === list.items.length ? list : listValue(elementType(list.type), items);
  },
});

function keysType(keys: Type, wanted: Type): Type {
  return commonType([keys, wanted], "the keys and the wanted keys");
}

function itemKeys(list: Value): string[] {
  return isSequence(list) ? list.items.map((item) => valueKey(item)) : [];
}

const matchkeys = defineFunction({
  description: "Keeps the values whose key, at the same position in a second list, is among the wanted keys.",
  parameters: [
    parameter("values", anyList, { unknown: "inside" }),
    parameter("keys", anyList, { unknown: "inside" }),
    parameter("wanted", anyList, { unknown: "inside" }),
  ],
  returns: (args) => {
    keysType(argumentType(args, 1), argumentType(args, 2));
    return argumentType(args, 0);
  },
  run: (values, keys, wanted) => {
    const type = keysType(keys.type, wanted.type);
    if (values.items.length !== keys.items.length) throw new ValueError("there must be one key for each value");
    if (wanted.items.length === 0) return listValue(elementType(values.type), []);
    const wantedKeys = new Set(itemKeys(convert(wanted, type)));
    const isWanted = itemKeys(convert(keys, type)).map((key) => wantedKeys.has(key));
    // OpenTofu answers with an empty list where an unknown wanted key leaves it open. That is only a guess.
    const isUncertain = !values.whollyKnown || !keys.whollyKnown || (!wanted.whollyKnown && isWanted.includes(false));
    if (isUncertain) return unknownResult(values.type, [values, keys, wanted]);
    return listValue(
      elementType(values.type),
      values.items.filter((_, position) => isWanted[position]),
    );
  },
});

export const searchFunctions: Readonly<Record<string, HclFunction>> = { contains, distinct, index, matchkeys };

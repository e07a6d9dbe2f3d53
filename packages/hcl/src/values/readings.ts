import { ValueError } from "../diagnostics/failure";
import { commonValue } from "./common";
import { CONVERSION, isInexact, leafText, retyped } from "./inexact";
import { withMarks, withoutMarks } from "./marking";
import { INEXACT, MAY_BE_RESHAPED, MAY_BE_RETYPED, MAY_BE_SET, MAY_BE_SORTED, UNORDERED, type Marks } from "./marks";
import { collectionLike, mapEntries, mapParts } from "./parts";
import { setValue } from "./set";
import { dynamicType, setType } from "./type";
import { isMapping, isSequence, SequenceValue, stringValue, unknownValue, type Value } from "./value";

/** One way to resolve all that is uncertain in an inexact value. */
interface Reading {
  /** It differs from the plain reading only for a value that has each of these marks. */
  readonly needs: readonly Marks[];
  readonly leaves?: "text" | "spelt";
  readonly collections?: "list" | "set";
  readonly rotated?: true;
}

const PLAIN: Reading = { needs: [] };
const OTHERS: readonly Reading[] = [
  { needs: [MAY_BE_RETYPED], leaves: "text", collections: "list" },
  { needs: [MAY_BE_RETYPED], leaves: "spelt", collections: "list" },
  { needs: [MAY_BE_RESHAPED], collections: "list" },
  { needs: [MAY_BE_SET], collections: "set" },
  { needs: [MAY_BE_SET, MAY_BE_RETYPED], leaves: "text", collections: "set" },
  { needs: [MAY_BE_SET, MAY_BE_RETYPED], leaves: "spelt", collections: "set" },
  { needs: [UNORDERED], rotated: true },
];
/** With more inexact arguments than this, they are only varied all together. */
const VARIED_ALONE = 3;

/**
 * Runs an operation on each form that its inexact arguments may have, and gives what the results have in common.
 * A form on which it throws a ValueError is left out, since the configuration would not be written for that one.
 */
export function underEveryReading(args: readonly Value[], operation: (args: readonly Value[]) => Value): Value {
  const attempt = (given: readonly Value[]): Value | ValueError => {
    try {
      return operation(given);
    } catch (failure) {
      if (failure instanceof ValueError) return failure;
      throw failure;
    }
  };
  const plainArgs = args.map((arg) => read(arg, PLAIN));
  const plain = attempt(plainArgs);
  const others = variations(args, plainArgs)
    .map(attempt)
    .filter((result): result is Value => !(result instanceof ValueError));
  if (!(plain instanceof ValueError)) return others.reduce((a, b) => commonValue(a, b, CONVERSION), plain);
  if (others[0] === undefined) throw plain;
  return withMarks(unknownValue(dynamicType, CONVERSION), others[0].deepMarks);
}

function variations(args: readonly Value[], plain: readonly Value[]): (readonly Value[])[] {
  return OTHERS.flatMap((reading) => {
    const varied = args.flatMap((arg, at) => (reading.needs.every((mark) => arg.deepMarks & mark) ? at : []));
    const withVaried = (places: readonly number[]): Value[] =>
      plain.map((arg, at) => (places.includes(at) ? read(args[at] ?? arg, reading) : arg));
    const alone = varied.length > 1 && varied.length <= VARIED_ALONE ? varied.map((at) => withVaried([at])) : [];
    return varied.length === 0 ? [] : [withVaried(varied), ...alone];
  });
}

// A loop often passes one large collection to a function at each step.
const remembered = new Map([PLAIN, ...OTHERS].map((reading) => [reading, new WeakMap<Value, Value>()]));

function read(value: Value, reading: Reading): Value {
  if (!isInexact(value)) return value;
  if ("value" in value) return withMarks(readLeaf(value, reading), value.marks);
  let result = remembered.get(reading)?.get(value);
  if (result === undefined) {
    result = readCollection(value, reading);
    remembered.get(reading)?.set(value, result);
  }
  return result;
}

function readLeaf(value: Extract<Value, { value: unknown }>, { leaves }: Reading): Value {
  if (leaves === "text") return stringValue(leafText(value));
  return withoutMarks(leaves === "spelt" ? retyped(value) : value, INEXACT);
}

function readCollection(value: Value, reading: Reading): Value {
  const { marks } = value;
  const readPart = (part: Value): Value => read(part, reading);
  const isReshaped = reading.collections !== undefined && (marks & MAY_BE_RESHAPED) !== 0;
  if (isMapping(value)) {
    return withMarks(collectionLike(value, mapEntries(value.entries, readPart), isReshaped), marks);
  }
  if (!isSequence(value)) return mapParts(value, readPart);
  if (value.kind === "set" && !isReshaped) return withoutMarks(value, INEXACT);
  const items = value.items.map(readPart);
  if (reading.rotated && (marks & UNORDERED) !== 0) items.push(...items.splice(0, 1));
  const sequence = collectionLike(value, items, isReshaped);
  const isSet = reading.collections === "set" && (marks & MAY_BE_SET) !== 0;
  if (!isSet || sequence.type.kind !== "list") return withMarks(sequence, marks);
  const { element } = sequence.type;
  const set = setValue(element, items);
  const keepsOrder = (marks & MAY_BE_SORTED) === 0;
  return withMarks(keepsOrder ? new SequenceValue("set", items, setType(element), set.marks) : set, marks);
}

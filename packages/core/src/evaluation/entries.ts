import { keyInSequence } from "@tfwalk/hcl/eval/loop";
import {
  isMapping,
  isSequence,
  numberValue,
  stringValue,
  type SequenceValue,
  type Value,
} from "@tfwalk/hcl/values/value";

/** The keys and values that repeating over a collection gives. Undefined for anything but a known collection. */
export function entriesOf(collection: Value): readonly (readonly [key: Value, value: Value])[] | undefined {
  if (isMapping(collection)) return Array.from(collection.entries, ([key, value]) => [stringValue(key), value]);
  if (!isSequence(collection)) return undefined;
  return collection.items.map((item, index) => [keyOf(collection, item, index), item]);
}

function keyOf(sequence: SequenceValue, item: Value, index: number): Value {
  const key = keyInSequence(sequence, item, index);
  return key.kind === "number" && sequence.kind !== "set" ? numberValue(index) : key;
}

import { isMapping, isSequence, numberValue, stringValue, type Value } from "@tfwalk/hcl/values/value";

/** The keys and values that repeating over a collection gives. Undefined for anything but a known collection. */
export function entriesOf(collection: Value): readonly (readonly [key: Value, value: Value])[] | undefined {
  if (isMapping(collection)) return Array.from(collection.entries, ([key, value]) => [stringValue(key), value]);
  if (!isSequence(collection)) return undefined;
  return collection.items.map((item, index) => [collection.kind === "set" ? item : numberValue(index), item]);
}

import { withMarks } from "@tfwalk/hcl/values/marking";
import type { Origin } from "@tfwalk/hcl/values/origin";
import { mapParts } from "@tfwalk/hcl/values/parts";
import { objectValue, openObject, type Value } from "@tfwalk/hcl/values/value";

/** The attributes that came whole from a state. */
const storedWhole = new WeakSet<ReadonlyMap<string, Value>>();

/** An instance from a state stays open, so that an attribute which a newer provider adds is unknown instead of an error. */
export function storedOpenObject(attributes: ReadonlyMap<string, Value>, origin: Origin): Value {
  storedWhole.add(attributes);
  return openObject(attributes, origin);
}

/** Where such an instance is shown whole, the state's attributes are all that there is to show. */
export function closeStoredObjects(value: Value): Value {
  if (value.whollyKnown) return value;
  if (value.kind !== "unknown") {
    return value.kind === "object" || value.kind === "tuple" ? mapParts(value, closeStoredObjects) : value;
  }
  const { attributes } = value.refinements;
  return attributes !== undefined && storedWhole.has(attributes)
    ? withMarks(objectValue(attributes), value.marks)
    : value;
}

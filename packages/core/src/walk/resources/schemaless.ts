import { valueFromJson } from "@tfwalk/hcl/values/json";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { AS_WRITTEN, EPHEMERAL, NO_MARKS, SENSITIVE } from "@tfwalk/hcl/values/marks";
import { objectValue, openObject, type MappingValue, type Value } from "@tfwalk/hcl/values/value";
import { mapParts, markSensitive, partOf, pathsUnder } from "../../state/paths";
import type { StoredInstance } from "../../state/state";
import { offlineOrigin } from "../unknowns";
import { differingArguments, ignoredPaths, isWriteOnly, matchesStored } from "./compare";
import type { InstanceFacts, Outcome } from "./outcome";

// An instance whose type tfwalk has no schema for is an open object.

const SET_BY_PROVIDER = "is set by its provider";
/** The attributes that came whole from a state. */
const storedWhole = new WeakSet<ReadonlyMap<string, Value>>();

export function planManaged(facts: InstanceFacts): Outcome {
  const { stored, resource, body, mustReplace } = facts;
  if (stored === undefined) {
    const changes = facts.importId === undefined ? "no" : "maybe";
    return { value: fromArguments(facts, SET_BY_PROVIDER), action: "create", changes };
  }
  const before = storedObject(stored);
  const changedArguments = differingArguments(body, before, ignoredPaths(resource));
  if (mustReplace === "yes") {
    return {
      value: fromArguments(facts, SET_BY_PROVIDER),
      action: "replace",
      changes: "yes",
      before,
      changedArguments,
    };
  }
  if (changedArguments.length === 0 && mustReplace === "no") {
    return { value: fromState(facts, before), action: "exists", changes: "no", before };
  }
  // An ignored argument keeps its stored value in an update, but takes the written one in a replacement.
  const ignored = ignoredPaths(resource);
  const isSettled = (name: string, value: Value): boolean =>
    (resource.ignoreChanges !== "all" && pathsUnder(ignored, name).length === 0) ||
    matchesStored(value, partOf(before, name));
  const value = fromArguments(facts, "its provider may change, as the instance may differ from its state", isSettled);
  return { value, action: "exists", changes: "maybe", before, changedArguments };
}

/** `stored` is given only where nothing that the data source waits for is going to change. */
export function planUnreadData(facts: InstanceFacts): Outcome {
  const before = facts.stored && storedObject(facts.stored);
  const isCurrent = before !== undefined && differingArguments(facts.body, before, []).length === 0;
  const value = isCurrent
    ? fromState(facts, before)
    : fromArguments(facts, "comes from a data source that tfwalk does not read");
  return { value, action: "read", changes: "no", before: isCurrent ? before : undefined };
}

export function planEphemeral(facts: InstanceFacts): Outcome {
  return { value: withMarks(fromArguments(facts, SET_BY_PROVIDER), EPHEMERAL), action: "open", changes: "no" };
}

/**
 * An instance from a state stays open, so that an attribute which a newer provider adds is unknown instead of an error.
 * Where it is shown whole, the state's attributes are all that there is to show.
 */
export function closeStoredObjects(value: Value): Value {
  if (value.whollyKnown) return value;
  if (value.kind !== "unknown") {
    const closed = mapParts(value, closeStoredObjects);
    return value.kind === "object" || value.kind === "tuple" ? closed : value;
  }
  const { attributes } = value.refinements;
  return attributes !== undefined && storedWhole.has(attributes)
    ? withMarks(objectValue(attributes), value.marks)
    : value;
}

function fromArguments(
  { address, body, mocked, stored, resource }: InstanceFacts,
  reason: string,
  isSettled?: (name: string, value: Value) => boolean,
): Value {
  const attributes = new Map(mocked);
  const keepsEphemeral = resource.address.mode === "ephemeral";
  for (const [name, { value }] of body.attributes) {
    // A provider may fill in what is null, and keeps nothing ephemeral.
    const isDropped = isWriteOnly(name) || ((value.deepMarks & EPHEMERAL) !== 0 && !keepsEphemeral);
    if (value.kind === "null" || isDropped || isSettled?.(name, value) === false) continue;
    attributes.set(name, withMarks(markSensitive(value, pathsUnder(stored?.sensitivePaths ?? [], name)), AS_WRITTEN));
  }
  return openObject(attributes, offlineOrigin(address, mocked === undefined ? reason : "is not in the mock"));
}

function fromState({ address, body, mocked }: InstanceFacts, stored: MappingValue): Value {
  const attributes = new Map<string, Value>();
  for (const [name, value] of stored.entries) {
    const written = body.attributes.get(name)?.value;
    // JSON does not tell a list from a set, or a map from an object.
    const shape = value.depth > 0 ? AS_WRITTEN : NO_MARKS;
    const secrecy = (value.deepMarks & SENSITIVE) === 0 ? (written?.deepMarks ?? NO_MARKS) & SENSITIVE : NO_MARKS;
    attributes.set(name, withMarks(value, shape | secrecy));
  }
  for (const [name, value] of mocked ?? []) if (!body.attributes.has(name)) attributes.set(name, value);
  if (stored.entries.size > 0) storedWhole.add(attributes);
  return openObject(attributes, offlineOrigin(address, "is not in the state"));
}

function storedObject({ attributes, sensitivePaths }: StoredInstance): MappingValue {
  const read = ({ key, value }: (typeof attributes.members)[number]): [string, Value] => [
    key.value,
    markSensitive(valueFromJson(value), pathsUnder(sensitivePaths, key.value)),
  ];
  return objectValue(new Map(attributes.members.map(read)));
}

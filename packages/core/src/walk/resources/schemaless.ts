import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import type { JsonNode } from "@tfwalk/hcl/syntax/json";
import { beforeConversion, isInexact, withoutCollectionTypes } from "@tfwalk/hcl/values/inexact";
import { valueFromJson } from "@tfwalk/hcl/values/json";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { AS_STORED, AS_WRITTEN, EPHEMERAL, NO_MARKS, SENSITIVE } from "@tfwalk/hcl/values/marks";
import type { Origin } from "@tfwalk/hcl/values/origin";
import { dynamicType } from "@tfwalk/hcl/values/type";
import { objectValue, openObject, type MappingValue, type Value } from "@tfwalk/hcl/values/value";
import type { EvaluatedBody } from "../../evaluation/body";
import { storedOpenObject } from "../../evaluation/stored-objects";
import { offlineOrigin } from "../../evaluation/unknowns";
import { changeParts } from "../../schemas/parts";
import { member } from "../../state/json-fields";
import { hideLikelySecrets } from "../../state/likely-secrets";
import { markSensitive, partOf, pathsUnder } from "../../state/paths";
import type { StoredInstance } from "../../state/state";
import { differingArguments, ignoredPaths, isIgnored, isWriteOnly, matchesStored } from "./compare";
import type { PlainFacts } from "./outcome";
import type { ObjectModel } from "./unasked";

/** An instance whose type has no schema is an open object: it has the attributes that tfwalk knows, and others. */
export function schemalessModel(facts: PlainFacts): ObjectModel {
  const { stored, resource, written } = facts;
  const before = stored && storedObject(stored, written.body);
  const ignored = ignoredPaths(resource);
  return {
    stored: before,
    differing: before === undefined ? [] : differingArguments(written.body, before, ignored),
    unset: [],
    fromArguments: (origin, mayStay) => fromArguments(facts, origin, mayStay ? before : undefined),
    fromState: () => fromState(facts, before ?? objectValue(new Map())),
  };
}

/** `before` is given where the object may stay. */
function fromArguments({ written, mocked, stored, resource }: PlainFacts, origin: Origin, before?: Value): Value {
  const attributes = new Map(mocked);
  const keepsEphemeral = resource.address.mode === "ephemeral";
  for (const [name, { value }] of written.body.attributes) {
    // A provider may fill in what is null, and keeps nothing ephemeral.
    const isDropped = isWriteOnly(name) || ((value.deepMarks & EPHEMERAL) !== 0 && !keepsEphemeral);
    // An ignored argument keeps its stored value in an update, but takes the written one in a replacement.
    const isUnsettled =
      before !== undefined && isIgnored(resource, name) && !matchesStored(value, partOf(before, name));
    if (value.kind === "null" || isDropped || isUnsettled) continue;
    const marked = markSensitive(beforeConversion(value), pathsUnder(stored?.sensitivePaths ?? [], name));
    attributes.set(name, withMarks(marked, AS_WRITTEN));
  }
  const reason = mocked === undefined ? origin.reason : "is not in the mock";
  return openObject(attributes, { ...origin, reason, untypedResource: resource.address.type });
}

function fromState({ address, written, mocked, resource }: PlainFacts, stored: MappingValue): Value {
  const attributes = new Map<string, Value>();
  for (const [name, value] of stored.entries) {
    const argument = written.body.attributes.get(name)?.value;
    // What the block sets is the same in a replacement. All else is the stored value only while the object stays.
    const isSet = argument !== undefined && argument.kind !== "null" && !isIgnored(resource, name);
    const isManaged = resource.address.mode === "managed";
    const basis = isSet ? argument.deepMarks & AS_STORED : isManaged ? AS_STORED : NO_MARKS;
    const secrecy = (value.deepMarks & SENSITIVE) === 0 ? (argument?.deepMarks ?? NO_MARKS) & SENSITIVE : NO_MARKS;
    attributes.set(name, withMarks(value, basis | secrecy | (isInexact(value) ? AS_WRITTEN : NO_MARKS)));
  }
  for (const [name, value] of mocked ?? []) if (!written.body.attributes.has(name)) attributes.set(name, value);
  const origin = offlineOrigin(address, "is not in the state");
  return stored.entries.size === 0 ? openObject(attributes, origin) : storedOpenObject(attributes, origin);
}

/** The attributes of a stored object, read with no schema. `body` is its block's, where it has one. */
export function storedObject(
  { address, attributes, sensitivePaths }: StoredInstance,
  body?: EvaluatedBody,
): MappingValue {
  const entries = attributes.members.map(({ key: { value: name }, value: json }): [string, Value] => {
    const value = readAttribute(json, body?.attributes.get(name)?.value);
    return [
      name,
      hideLikelySecrets(markSensitive(value, pathsUnder(sensitivePaths, name)), name, address.resource.type),
    ];
  });
  return objectValue(new Map(entries));
}

/** A state wraps an attribute of dynamic type as `{value, type}`. A map can look the same, and then the block tells. */
function readAttribute(json: JsonNode, written: Value | undefined): Value {
  const plain = valueFromJson(json);
  const unwrapped = written !== undefined && matchesStored(written, plain) ? undefined : unwrap(json);
  return unwrapped ?? withoutCollectionTypes(unwrapNested(plain, json));
}

/** Blocks with just a `type` and a `value` are common, so here only the type of a collection shows a wrapper. */
function unwrapNested(value: Value, json: JsonNode): Value {
  if (json.kind === "array")
    return changeParts(value, (part, at) => unwrapNested(part, json.items[Number(at)] ?? json));
  if (json.kind !== "object") return value;
  const unwrapped = member(json, "type")?.kind === "array" ? unwrap(json) : undefined;
  if (unwrapped !== undefined || value.depth < 2) return unwrapped ?? value;
  const parts = new Map(json.members.map(({ key, value: part }) => [key.value, part]));
  return changeParts(value, (part, name) => {
    const inner = parts.get(String(name));
    return inner === undefined ? part : unwrapNested(part, inner);
  });
}

function unwrap(json: JsonNode): Value | undefined {
  if (json.kind !== "object" || json.members.length !== 2 || member(json, "type") === undefined) return undefined;
  try {
    return valueFromJson(json, dynamicType);
  } catch (thrown) {
    if (thrown instanceof ValueError) return undefined;
    throw thrown;
  }
}

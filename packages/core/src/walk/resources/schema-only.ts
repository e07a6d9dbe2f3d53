import { commonValue } from "@tfwalk/hcl/values/common";
import { identical } from "@tfwalk/hcl/values/identical";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { AS_STORED, NO_MARKS } from "@tfwalk/hcl/values/marks";
import type { Origin } from "@tfwalk/hcl/values/origin";
import { dynamicType } from "@tfwalk/hcl/values/type";
import type { MappingValue, Value } from "@tfwalk/hcl/values/value";
import { convertOrExplain } from "../../evaluation/conversion";
import { copyMarks, markSensitiveAttributes, withoutWriteOnly } from "../../schemas/marks";
import { changeMembers } from "../../schemas/parts";
import { plannedWithoutProvider } from "../../schemas/planned";
import type { BlockSchema, ResourceSchema } from "../../schemas/schema";
import { readStored } from "../../schemas/stored";
import { markSensitive, pathsUnder } from "../../state/paths";
import { movesBetweenTypes, type StoredInstance } from "../../state/state";
import { isIgnored } from "./compare";
import { compareBySchema, isAbsent } from "./compare-typed";
import { withIgnoredChanges } from "./ignore-changes";
import type { TypedFacts } from "./outcome";
import type { ObjectModel } from "./unasked";

/** An instance whose type has a schema, and whose provider is not asked. */
export function schemaOnlyModel(facts: TypedFacts): ObjectModel {
  const { resource, stored } = facts;
  const { schema, config } = facts.written;
  const before = stored && storedBySchema(stored, schema);
  const kept = before && withIgnoredChanges(resource, schema.block, config, before);
  const differences = before && kept && compareBySchema(schema.block, kept, before);
  const finish = (object: MappingValue): Value => finishObject(schema.block, withMocked(facts, object));
  return {
    stored: before,
    differing: differences?.differing ?? [],
    unset: differences?.unset ?? [],
    fromArguments(origin, mayStay) {
      const originOf = (name: string): Origin => ({ ...origin, subject: `${origin.subject}.${name}` });
      const created = plannedWithoutProvider(schema.block, config, originOf);
      if (!mayStay || kept === undefined || kept === config) return finish(created);
      // An ignored argument keeps its stored value in an update, but takes the written one in a replacement.
      const updated = plannedWithoutProvider(schema.block, kept, originOf);
      return finish(commonValue(created, updated, origin) as MappingValue);
    },
    fromState() {
      const marked = changeMembers(schema.block, before ?? config, (part, name) => {
        const argument = config.entries.get(name) ?? part;
        const isSet = argument.kind !== "null" && !isIgnored(resource, name) && identical(argument, part);
        const mayChange = !isSet && resource.address.mode === "managed";
        return withMarks(
          copyMarks(part, isIgnored(resource, name) ? undefined : argument),
          mayChange ? AS_STORED : NO_MARKS,
        );
      });
      return finish(marked);
    },
  };
}

/** Undefined where only its provider could bring it up to date. */
export function storedBySchema(stored: StoredInstance, { version, block }: ResourceSchema): MappingValue | undefined {
  const isCurrent =
    !movesBetweenTypes(stored) && (stored.schemaVersion === version || stored.address.resource.mode === "data");
  const value = isCurrent ? readStored(block, stored.attributes) : undefined;
  return value && withStoredMarks(block, value, stored);
}

export function withStoredMarks(schema: BlockSchema, value: MappingValue, stored: StoredInstance): MappingValue {
  const marked = changeMembers(schema, value, (part, name) =>
    markSensitive(part, pathsUnder(stored.sensitivePaths, name)),
  );
  return markSensitiveAttributes(schema, marked);
}

/** An object as every plan holds it. */
export function finishObject(schema: BlockSchema, object: MappingValue): MappingValue {
  return markSensitiveAttributes(schema, withoutWriteOnly(schema, object));
}

/** A mock gives the attributes that the block leaves out. One that does not fit its attribute is taken as it is. */
export function withMocked({ written: { schema, config }, mocked }: TypedFacts, object: MappingValue): MappingValue {
  if (mocked === undefined) return object;
  return changeMembers(schema.block, object, (part, name) => {
    const [given, argument] = [mocked.get(name), config.entries.get(name)];
    if (given === undefined || (argument !== undefined && !isAbsent(argument, schema.block.blocks.has(name))))
      return part;
    const converted = convertOrExplain(given, argument?.type ?? dynamicType);
    return typeof converted === "string" ? given : converted;
  });
}

import { withMarks } from "@tfwalk/hcl/values/marking";
import { AS_WRITTEN } from "@tfwalk/hcl/values/marks";
import type { Origin } from "@tfwalk/hcl/values/origin";
import { withOrigin } from "@tfwalk/hcl/values/unknown";
import {
  isMapping,
  isSequence,
  UnknownValue,
  unknownValue,
  type MappingValue,
  type Value,
} from "@tfwalk/hcl/values/value";
import { changeMembers, changeObjects, changeParts, partAt } from "./parts";
import { isFromOlderSdk, nestedIn, type BlockSchema } from "./schema";

/** Gives the origin of the unknowns in one attribute of the resource. */
export type OriginOf = (name: string) => Origin;

/** OpenTofu's plan for a data source that is read during apply: what is computed and not written is unknown. */
export function plannedAtApply(schema: BlockSchema, config: MappingValue, originOf: OriginOf): MappingValue {
  return changeMembers(schema, config, (written, name) => {
    if (schema.attributes.get(name)?.computed === true && written.kind === "null")
      return unknownAs(written, originOf(name));
    const nested = nestedIn(schema, name);
    // OpenTofu leaves the objects of a set or a map as they are written.
    if (nested === undefined || nested.nesting === "set" || nested.nesting === "map") return written;
    return changeObjects(nested, written, (object) => plannedAtApply(nested.schema, object, () => originOf(name)));
  });
}

/**
 * What is certain of a new object or an unread data source where no provider is asked: only what is written. A schema
 * does not show the defaults of the older provider SDK, nor the blocks that it computes, so all else is unknown. That SDK
 * may also respell a string, as azurerm makes "West Europe" `westeurope`, so its strings are marked as written.
 */
export function plannedWithoutProvider(schema: BlockSchema, config: MappingValue, originOf: OriginOf): MappingValue {
  const mayRespell = isFromOlderSdk(schema);
  const plan = (block: BlockSchema, object: MappingValue, originOfPart: OriginOf): MappingValue =>
    changeMembers(block, object, (written, name) => {
      if (block.attributes.get(name)?.writeOnly === true) return written;
      const nested = nestedIn(block, name);
      const isAbsent = written.kind === "null" || (block.blocks.has(name) && isEmpty(written));
      if (isAbsent) return unknownAs(written, originOfPart(name));
      if (nested === undefined)
        return mayRespell && written.kind === "string" ? withMarks(written, AS_WRITTEN) : written;
      return changeObjects(nested, written, (inner) => plan(nested.schema, inner, () => originOfPart(name)));
    });
  return plan(schema, config, originOf);
}

/** The wire drops origins. An unknown takes that of the configuration where it is written, and its attribute's otherwise. */
export function withOrigins(planned: MappingValue, config: Value, originOf: OriginOf): MappingValue {
  if (planned.whollyKnown) return planned;
  const named = (part: Value, name: string | number): Value =>
    part.whollyKnown ? part : withOriginsOf(part, partAt(config, name), originOf(String(name)));
  return changeParts(planned, named) as MappingValue;
}

function withOriginsOf(value: Value, written: Value | undefined, fallback: Origin): Value {
  if (value.whollyKnown) return value;
  const origin = written?.origin ?? fallback;
  if (value.kind === "unknown")
    return new UnknownValue(value.type, value.origin ?? origin, value.refinements, value.marks);
  if (value.kind === "set" || written === undefined || written.kind === "unknown") return withOrigin(value, origin);
  return changeParts(value, (part, key) => withOriginsOf(part, partAt(written, key), fallback));
}

function unknownAs({ type, marks, kind }: Value, origin: Origin): Value {
  // An empty tuple or object stands for blocks that may differ in type.
  return withMarks(unknownValue(kind === "tuple" || kind === "object" ? { kind: "dynamic" } : type, origin), marks);
}

function isEmpty(value: Value): boolean {
  return isSequence(value) ? value.items.length === 0 : isMapping(value) && value.entries.size === 0;
}

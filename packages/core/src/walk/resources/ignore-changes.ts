import type { StaticStep } from "@tfwalk/hcl/syntax/ast";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { LIKELY_SECRET, NO_MARKS, SECRET } from "@tfwalk/hcl/values/marks";
import { isMapping, MappingValue, nullValue, objectValue, type Value } from "@tfwalk/hcl/values/value";
import type { Resource } from "../../config/model";
import { changeMembers, changeObjects, changeParts } from "../../schemas/parts";
import { isReadOnly, nestedIn, type BlockSchema } from "../../schemas/schema";
import { keyOfStep, partOf } from "../../state/paths";
import { waitsForApply } from "./compare";

/** `config`, but with what `stored` has wherever `ignore_changes` says so. */
export function withIgnoredChanges(
  { ignoreChanges }: Resource,
  schema: BlockSchema,
  config: MappingValue,
  stored: MappingValue,
): MappingValue {
  if (ignoreChanges !== "all" && ignoreChanges.length === 0) return config;
  const source = ignoreChanges === "all" ? withoutReadOnly(schema, stored) : stored;
  return changeMembers(schema, config, (wanted, name) => {
    const old = source.entries.get(name) ?? wanted;
    if (ignoreChanges === "all") return keepWhole(wanted, old);
    return ignoreChanges.reduce(
      (kept, path) => (path.name === name ? keepStored(kept, old, path.steps) : kept),
      wanted,
    );
  });
}

/** A configuration cannot hold what only a provider sets. */
function withoutReadOnly(schema: BlockSchema, object: MappingValue): MappingValue {
  return changeMembers(schema, object, (part, name) => {
    const [attribute, nested] = [schema.attributes.get(name), nestedIn(schema, name)];
    if (attribute !== undefined && isReadOnly(attribute)) return nullValue(part.type);
    return nested === undefined ? part : changeObjects(nested, part, (inner) => withoutReadOnly(nested.schema, inner));
  });
}

/** A new sensitive mark is ignored too. The stored value may be that very secret, so it stays hidden all the same. */
function keepWhole(wanted: Value, stored: Value): Value {
  return withMarks(stored, (wanted.deepMarks & SECRET) === 0 ? NO_MARKS : LIKELY_SECRET);
}

function keepStored(wanted: Value, stored: Value, [step, ...rest]: readonly StaticStep[]): Value {
  if (step === undefined)
    return wanted.type.kind === "map" && waitsForApply(wanted) ? wanted : keepWhole(wanted, stored);
  const key = keyOfStep(step);
  const kinds = kindsFor(step);
  if (rest.length === 0 && kinds.includes("map")) return keepKey(wanted, stored, key);
  const old = partOf(stored, key);
  if (old === undefined || !kinds.includes(wanted.kind) || !kinds.includes(stored.kind)) return wanted;
  return changeParts(wanted, (part, at) => (String(at) === key ? keepStored(part, old, rest) : part));
}

/** Unlike a step of an expression, `.name` does not reach into a map, nor `["name"]` into an object. */
function kindsFor(step: StaticStep): readonly Value["kind"][] {
  if (step.kind === "attribute") return ["object"];
  return step.key.kind === "string" ? ["map"] : ["list", "tuple"];
}

/** An ignored key of a map also keeps its presence or absence. Of any other value, OpenTofu ignores the whole. */
function keepKey(wanted: Value, stored: Value, key: string): Value {
  const mayBeMap = wanted.type.kind === "map" || (wanted.type.kind === "dynamic" && wanted.origin?.offline === true);
  if (!mayBeMap) return keepWhole(wanted, stored);
  const old = partOf(stored, key);
  if (wanted.kind === "unknown" || (wanted.kind === "null" && old === undefined)) return wanted;
  const entries = new Map(isMapping(wanted) ? wanted.entries : []);
  if (old === undefined) entries.delete(key);
  else entries.set(key, old);
  return new MappingValue("map", objectValue(entries).entries, wanted.type, wanted.marks);
}

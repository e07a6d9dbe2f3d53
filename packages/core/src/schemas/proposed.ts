import { identical, valueKey } from "@tfwalk/hcl/values/equality";
import { isMapping, isSequence, type MappingValue, type Value } from "@tfwalk/hcl/values/value";
import { appendTo } from "../lists";
import { changeMembers, changeObjects, isLone, partAt } from "./parts";
import { nestedIn, type AttributeSchema, type BlockSchema, type NestedSchema } from "./schema";

/** What a provider starts its plan from: the configuration, with the prior value of each computed attribute left null. */
export function proposedValue(schema: BlockSchema, prior: Value | undefined, config: MappingValue): MappingValue {
  if (prior === undefined || !isMapping(prior)) return config;
  return changeMembers(schema, config, (written, name) => {
    const [attribute, nested, before] = [schema.attributes.get(name), nestedIn(schema, name), prior.entries.get(name)];
    if (before === undefined) return written;
    if (attribute?.computed === true && written.kind === "null")
      return wasWritten(attribute, before) ? written : before;
    if (nested === undefined) return written;
    const findPrior = nested.nesting === "set" ? setMatcher(nested.schema, before) : undefined;
    return changeObjects(nested, written, (object, key) =>
      proposedValue(
        nested.schema,
        findPrior ? findPrior(object) : key === undefined ? before : partAt(before, key),
        object,
      ),
    );
  });
}

/** A value that holds something which no provider computes came from the configuration, and is now removed from it. */
function wasWritten({ optional, nested }: AttributeSchema, before: Value): boolean {
  return optional === true && nested !== undefined && holdsWritten(nested, before);
}

function holdsWritten(nested: NestedSchema, value: Value): boolean {
  return objectsOf(nested, value).some((object) =>
    [...nested.schema.attributes].some(([name, attribute]) => {
      const part = partAt(object, name);
      if (part === undefined || part.kind === "null") return false;
      return attribute.computed !== true || (attribute.nested !== undefined && holdsWritten(attribute.nested, part));
    }),
  );
}

function objectsOf(nested: NestedSchema, value: Value): readonly Value[] {
  if (isLone(nested)) return [value];
  return isSequence(value) ? value.items : isMapping(value) ? [...value.entries.values()] : [];
}

/** The items of a set have no keys, so each written one takes the first unclaimed prior item that it could have become. */
function setMatcher(schema: BlockSchema, prior: Value): (config: Value) => Value | undefined {
  const plain = [...schema.attributes].filter(([, { computed, nested }]) => computed !== true && nested === undefined);
  // Two items that match agree in these attributes, which keeps the search short in a large set.
  const keyOf = (object: Value): string => plain.map(([name]) => valueKey(partAt(object, name) ?? object)).join();
  const unclaimed = new Map<string, Value[]>();
  for (const item of isSequence(prior) ? prior.items : []) appendTo(unclaimed, keyOf(item), item);
  return (config) => {
    const candidates = unclaimed.get(keyOf(config)) ?? [];
    const index = candidates.findIndex((candidate) => couldBecome(schema, config, candidate));
    return index < 0 ? undefined : candidates.splice(index, 1)[0];
  };
}

/** Whether they differ only in what a provider computes. A set inside must be the same in both. */
function couldBecome(schema: BlockSchema, config: Value | undefined, prior: Value): boolean {
  if (config === undefined) return false;
  return [...(isMapping(prior) ? prior.entries : [])].every(([name, before]) => {
    const [written, nested] = [partAt(config, name), nestedIn(schema, name)];
    if (written === undefined) return false;
    if (identical(written, before)) return true;
    if (written.type.kind === "set") return false;
    if (nested === undefined) return schema.attributes.get(name)?.computed === true && written.kind === "null";
    if (isLone(nested)) return couldBecome(nested.schema, written, before);
    const items = isSequence(before) ? [...before.items.entries()] : isMapping(before) ? [...before.entries] : [];
    return items.every(([key, item]) => couldBecome(nested.schema, partAt(written, key), item));
  });
}

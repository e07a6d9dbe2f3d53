import { withMarks } from "@tfwalk/hcl/values/marking";
import { NO_MARKS, SENSITIVE } from "@tfwalk/hcl/values/marks";
import { isMapping, isSequence, nullValue, type MappingValue, type Value } from "@tfwalk/hcl/values/value";
import { changeMembers, changeObjects, changeParts, partAt } from "./parts";
import { nestedIn, perSchema, type BlockSchema } from "./schema";

/** Marks each attribute that the schema calls sensitive. A set that holds one is marked whole, as in OpenTofu. */
export const markSensitiveAttributes = forAttributesThatAre("sensitive", (value) => withMarks(value, SENSITIVE));

/** Hides each write-only attribute, for where a configuration's own value is shown. */
export const markWriteOnlyAttributes = forAttributesThatAre("writeOnly", (value) =>
  value.kind === "null" ? value : withMarks(value, SENSITIVE),
);

/** Makes each write-only attribute null, as it is in every plan and state. */
export const withoutWriteOnly = forAttributesThatAre("writeOnly", (value) => nullValue(value.type));

/**
 * Gives `value` the marks that `source` has at the same paths, as a plan takes those of its configuration. Where a part
 * of the source has become one known string or set, that takes all its marks.
 */
export function copyMarks<Marked extends Value>(value: Marked, source: Value | undefined): Marked {
  if (source === undefined || source.deepMarks === NO_MARKS) return value;
  const hasParts = isMapping(value) || (isSequence(value) && value.kind !== "set");
  if (hasParts && source.kind !== "unknown") {
    const parts = changeParts(value, (part, key) => copyMarks(part, partAt(source, key)));
    return withMarks(parts, source.marks) as Marked;
  }
  return withMarks(
    value,
    value.kind === "unknown" || value.kind === "null" ? source.marks : source.deepMarks,
  ) as Marked;
}

type Change = (schema: BlockSchema, object: MappingValue) => MappingValue;

function forAttributesThatAre(flag: "sensitive" | "writeOnly", change: (value: Value) => Value): Change {
  const holdsOne: (schema: BlockSchema) => boolean = perSchema(
    ({ attributes, blocks }) =>
      [...attributes.values()].some(
        (one) => one[flag] === true || (one.nested !== undefined && holdsOne(one.nested.schema)),
      ) || [...blocks.values()].some(({ schema }) => holdsOne(schema)),
  );
  const apply: Change = (schema, object) => {
    if (!holdsOne(schema)) return object;
    return changeMembers(schema, object, (part, name) => {
      const nested = nestedIn(schema, name);
      const inner =
        nested && holdsOne(nested.schema) ? changeObjects(nested, part, (one) => apply(nested.schema, one)) : part;
      return schema.attributes.get(name)?.[flag] === true ? change(inner) : inner;
    });
  };
  return apply;
}

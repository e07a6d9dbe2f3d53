import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Attribute } from "@tfwalk/hcl/syntax/ast";
import { EPHEMERAL } from "@tfwalk/hcl/values/marks";
import { isMapping, isSequence, type Value } from "@tfwalk/hcl/values/value";
import { isLone } from "./parts";
import type { AttributeSchema } from "./schema";

/** An ephemeral value may go only where the state will not keep it. */
export function checkEphemeral(value: Value, schema: AttributeSchema, argument: Attribute): Diagnostic[] {
  if (!wouldBeSaved(value, schema)) return [];
  const { name, expression } = argument;
  const detail = `${name} is saved in the state, so it cannot hold an ephemeral value.`;
  return [error("Ephemeral value used in non-ephemeral context", detail, expression.range)];
}

function wouldBeSaved(value: Value, { writeOnly, nested }: AttributeSchema): boolean {
  if ((value.deepMarks & EPHEMERAL) === 0 || writeOnly === true) return false;
  if (nested === undefined || (value.marks & EPHEMERAL) !== 0) return true;
  const objects = isLone(nested)
    ? [value]
    : isSequence(value)
      ? value.items
      : isMapping(value)
        ? [...value.entries.values()]
        : [];
  return objects.some(
    (object) =>
      (object.marks & EPHEMERAL) !== 0 ||
      (isMapping(object) &&
        [...nested.schema.attributes].some(([name, attribute]) => {
          const part = object.entries.get(name);
          return part !== undefined && wouldBeSaved(part, attribute);
        })),
  );
}

import { valueKey } from "@tfwalk/hcl/values/identical";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { LIKELY_SECRET, SECRET } from "@tfwalk/hcl/values/marks";
import { isMapping, isSequence, type Value } from "@tfwalk/hcl/values/value";
import { changeParts } from "../schemas/parts";

/**
 * Hides each copy of a secret that a provider keeps in another attribute of the object, as `output` is of `input` and
 * `tags_all` of `tags`. OpenTofu leaves such a copy unmarked.
 */
export function hideEchoes<Given extends Value | undefined>(
  before: Given,
  after: Given,
): [Value | Given, Value | Given] {
  const secrets = new Set<string>();
  const collect = (value: Value | undefined, isSecret: boolean): void => {
    if (value === undefined || (!isSecret && (value.deepMarks & SECRET) === 0)) return;
    const isMarked = isSecret || (value.marks & SECRET) !== 0;
    if (isMarked && isTelling(value)) secrets.add(valueKey(value));
    for (const part of isSequence(value) ? value.items : isMapping(value) ? value.entries.values() : [])
      collect(part, isMarked);
  };
  collect(before, false);
  collect(after, false);
  if (secrets.size === 0) return [before, after];
  const hide = (value: Value): Value => {
    if ((value.marks & SECRET) !== 0) return value;
    return isTelling(value) && secrets.has(valueKey(value))
      ? withMarks(value, LIKELY_SECRET)
      : changeParts(value, hide);
  };
  return [before && hide(before), after && hide(after)];
}

function isTelling(value: Value): boolean {
  return value.kind === "number" || (value.kind === "string" && value.value !== "");
}

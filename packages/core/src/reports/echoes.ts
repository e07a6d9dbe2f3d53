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
    if (isMarked) for (const trace of tracesOf(value)) secrets.add(trace);
    for (const part of isSequence(value) ? value.items : isMapping(value) ? value.entries.values() : [])
      collect(part, isMarked);
  };
  collect(before, false);
  collect(after, false);
  if (secrets.size === 0) return [before, after];
  const hide = (value: Value): Value => {
    if ((value.marks & SECRET) !== 0) return value;
    return tracesOf(value).some((trace) => secrets.has(trace))
      ? withMarks(value, LIKELY_SECRET)
      : changeParts(value, hide);
  };
  return [before && changeParts(before, hide), after && changeParts(after, hide)];
}

/** What a copy is recognised by. Keys are secret too, and a provider may add entries to its copy of a map. */
function tracesOf(value: Value): string[] {
  if (value.kind === "map") return Array.from(value.entries, ([key, part]) => `=${key}=${valueKey(part)}`);
  const isTelling =
    value.kind === "number" ||
    (value.kind === "string" && value.value !== "") ||
    (value.kind === "object" && value.entries.size > 0);
  return isTelling ? [valueKey(value)] : [];
}

import type { StaticStep } from "@tfwalk/hcl/syntax/ast";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { SENSITIVE } from "@tfwalk/hcl/values/marks";
import { isMapping, MappingValue, objectValue, type Value } from "@tfwalk/hcl/values/value";
import { keyOfStep, mapParts, partOf } from "../../state/paths";

/** `wanted`, but with what `stored` has at the path of one entry of `ignore_changes`. */
export function keepStored(wanted: Value, stored: Value, [step, ...rest]: readonly StaticStep[]): Value {
  if (step === undefined) return withMarks(stored, wanted.marks & SENSITIVE);
  const key = keyOfStep(step);
  const kinds = kindsFor(step);
  if (rest.length === 0 && kinds.includes("map")) return keepKey(wanted, stored, key);
  const old = partOf(stored, key);
  if (old === undefined || !kinds.includes(wanted.kind) || !kinds.includes(stored.kind)) return wanted;
  return mapParts(wanted, (part, at) => (at === key ? keepStored(part, old, rest) : part));
}

/** Unlike a step of an expression, `.name` does not reach into a map, nor `["name"]` into an object. */
function kindsFor(step: StaticStep): readonly Value["kind"][] {
  if (step.kind === "attribute") return ["object"];
  return step.key.kind === "string" ? ["map"] : ["list", "tuple"];
}

/** An ignored key of a map also keeps its presence or absence. Of any other value, OpenTofu ignores the whole. */
function keepKey(wanted: Value, stored: Value, key: string): Value {
  const mayBeMap = wanted.type.kind === "map" || (wanted.type.kind === "dynamic" && wanted.origin?.offline === true);
  if (!mayBeMap) return keepStored(wanted, stored, []);
  if (!isMapping(wanted)) return wanted;
  const entries = new Map(wanted.entries);
  const old = partOf(stored, key);
  if (old === undefined) entries.delete(key);
  else entries.set(key, old);
  return new MappingValue("map", objectValue(entries).entries, wanted.type, wanted.marks);
}

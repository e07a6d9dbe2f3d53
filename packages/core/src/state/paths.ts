import type { StaticStep, Traversal } from "@tfwalk/hcl/syntax/ast";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { SENSITIVE } from "@tfwalk/hcl/values/marks";
import { isMapping, isSequence, type Value } from "@tfwalk/hcl/values/value";
import { changeParts } from "../schemas/parts";

/** Attribute names, keys and indexes, all as text. */
export type Path = readonly string[];

export function pathOf({ name, steps }: Traversal): Path {
  return [name, ...steps.map(keyOfStep)];
}

export function keyOfStep(step: StaticStep): string {
  if (step.kind === "attribute") return step.name;
  return step.key.kind === "string" ? step.key.value : step.key.range.text;
}

/** The rest of each path that goes through `key`. */
export function pathsUnder(paths: readonly Path[], key: string): readonly Path[] {
  return paths.length === 0 ? paths : paths.filter((path) => path[0] === key).map((path) => path.slice(1));
}

export function endsHere(paths: readonly Path[]): boolean {
  return paths.some((path) => path.length === 0);
}

export function partOf(value: Value | undefined, key: string): Value | undefined {
  if (value === undefined) return undefined;
  if (isMapping(value)) return value.entries.get(key);
  return isSequence(value) ? value.items[Number(key)] : undefined;
}

/** Where a path cannot be followed to its end, all that is left of the value is marked. */
export function markSensitive(value: Value, paths: readonly Path[]): Value {
  if (paths.length === 0) return value;
  const canFollow = ([key]: Path): boolean => key !== undefined && partOf(value, key) !== undefined;
  if (value.kind === "set") return withMarks(value, SENSITIVE);
  const followed = paths.filter(canFollow);
  const marked = changeParts(value, (part, key) => markSensitive(part, pathsUnder(followed, String(key))));
  return followed.length === paths.length ? marked : withMarks(marked, SENSITIVE);
}

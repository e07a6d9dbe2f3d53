import type { Traversal } from "@tfwalk/hcl/syntax/ast";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { SENSITIVE } from "@tfwalk/hcl/values/marks";
import { isMapping, isSequence, MappingValue, objectValue, SequenceValue, type Value } from "@tfwalk/hcl/values/value";

/** Attribute names, keys and indexes, all as text. */
export type Path = readonly string[];

export function pathOf({ name, steps }: Traversal): Path {
  const keys = steps.map((step) => {
    if (step.kind === "attribute") return step.name;
    return step.key.kind === "string" ? step.key.value : step.key.range.text;
  });
  return [name, ...keys];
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
  if (value.kind === "set" || !paths.every(canFollow)) return withMarks(value, SENSITIVE);
  return mapParts(value, (part, key) => markSensitive(part, pathsUnder(paths, key)));
}

/** `wanted`, but with what `stored` has at each path, as `ignore_changes` asks. */
export function keepStored(wanted: Value, stored: Value | undefined, paths: readonly Path[]): Value {
  if (paths.length === 0 || stored === undefined) return wanted;
  if (endsHere(paths)) return withMarks(stored, wanted.marks & SENSITIVE);
  const kept = mapParts(wanted, (part, key) => keepStored(part, partOf(stored, key), pathsUnder(paths, key)));
  if (kept.kind !== "map" || stored.kind !== "map") return kept;
  // An ignored key of a map also keeps its presence or absence.
  const entries = new Map(kept.entries);
  for (const [key = "", ...rest] of paths) {
    const old = stored.entries.get(key);
    if (rest.length > 0) continue;
    if (old === undefined) entries.delete(key);
    else entries.set(key, old);
  }
  return new MappingValue("map", objectValue(entries).entries, kept.type, kept.marks);
}

export function mapParts(value: Value, change: (part: Value, key: string) => Value): Value {
  if (isSequence(value)) {
    const items = value.items.map((item, index) => change(item, String(index)));
    return new SequenceValue(value.kind, items, value.kind === "tuple" ? undefined : value.type, value.marks);
  }
  if (!isMapping(value)) return value;
  const entries = new Map(Array.from(value.entries, ([key, part]) => [key, change(part, key)]));
  return new MappingValue(value.kind, entries, value.kind === "object" ? undefined : value.type, value.marks);
}

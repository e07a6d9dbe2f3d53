import { identical } from "@tfwalk/hcl/values/equality";
import { isMapping, isSequence, type Value } from "@tfwalk/hcl/values/value";
import type { Resource } from "../../config/model";
import type { BlockGroup, EvaluatedBody } from "../../evaluation/body";
import { convertOrExplain } from "../../evaluation/conversion";
import { endsHere, partOf, pathOf, pathsUnder, type Path } from "../../state/paths";

// With no schema, these compare what is written with what is stored. They allow for the conversions that any provider
// makes, and say "differs" wherever they are not sure: a reordered list, for one, may or may not be a set.

export function ignoredPaths({ ignoreChanges }: Resource): readonly Path[] {
  return ignoreChanges === "all" ? [[]] : ignoreChanges.map(pathOf);
}

/** Whether `ignore_changes` covers an argument, or a part of it. */
export function isIgnored({ ignoreChanges }: Resource, name: string): boolean {
  return ignoreChanges === "all" || ignoreChanges.some((path) => path.name === name);
}

/** Whether OpenTofu, as a rule, does not know the value either. `ignore_changes` has no effect on such a map. */
export function waitsForApply({ kind, origin }: Value): boolean {
  return kind === "unknown" && (origin?.offline !== true || origin.likelyAtApply === true);
}

/** The names of the written arguments and nested blocks that differ from `stored`, or may. */
export function differingArguments(body: EvaluatedBody, stored: Value, ignored: readonly Path[]): string[] {
  if (endsHere(ignored)) return [];
  const names: string[] = [];
  for (const [name, { value }] of body.attributes) {
    const isLeftToProvider = value.kind === "null" || isWriteOnly(name);
    if (!isLeftToProvider && !matchesStored(value, partOf(stored, name), pathsUnder(ignored, name))) names.push(name);
  }
  for (const [type, group] of body.blocks) {
    if (!blocksMatch(group, partOf(stored, type), pathsUnder(ignored, type))) names.push(type);
  }
  return names.sort();
}

/** By the providers' convention. Such an argument is never stored, and reads as null. */
export function isWriteOnly(name: string): boolean {
  return name.endsWith("_wo");
}

export function matchesStored(written: Value, stored: Value | undefined, ignored: readonly Path[] = []): boolean {
  if (endsHere(ignored)) {
    const mayBeMap = written.type.kind === "map" || (stored !== undefined && isMapping(stored));
    return !(mayBeMap && waitsForApply(written));
  }
  if (stored === undefined || stored.kind === "null") return isEmpty(written);
  if (written.kind === "unknown" || written.kind === "null") return false;
  if (isSequence(written)) {
    if (!isSequence(stored) || stored.items.length !== written.items.length) return false;
    return written.items.every((item, at) => matchesStored(item, stored.items[at], pathsUnder(ignored, String(at))));
  }
  if (isMapping(written)) {
    if (!isMapping(stored)) return false;
    const isKept = (key: string, part: Value): boolean =>
      written.entries.has(key) || part.kind === "null" || endsHere(pathsUnder(ignored, key));
    return (
      [...written.entries].every(([key, part]) =>
        matchesStored(part, stored.entries.get(key), pathsUnder(ignored, key)),
      ) && [...stored.entries].every(([key, part]) => isKept(key, part))
    );
  }
  const converted = convertOrExplain(written, stored.type);
  return typeof converted !== "string" && identical(converted, stored);
}

function blocksMatch({ bodies, unknown }: BlockGroup, stored: Value | undefined, ignored: readonly Path[]): boolean {
  if (endsHere(ignored)) return true;
  if (unknown !== undefined) return false;
  if (stored === undefined || stored.kind === "null") return bodies.length === 0;
  const objects = isSequence(stored) ? stored.items : [stored];
  const matches = (body: EvaluatedBody, at: number): boolean => {
    const within = isSequence(stored) ? pathsUnder(ignored, String(at)) : ignored;
    return differingArguments(body, objects[at] ?? stored, within).length === 0;
  };
  return objects.length === bodies.length && bodies.every(matches);
}

export function isEmpty(value: Value): boolean {
  if (isSequence(value)) return value.items.length === 0;
  return isMapping(value) ? value.entries.size === 0 : value.kind === "null";
}

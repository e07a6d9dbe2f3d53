import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { dynamicType } from "@tfwalk/hcl/values/type";
import { unknownFrom } from "@tfwalk/hcl/values/unknown";
import { isMapping, isSequence, objectValue, tupleValue, type Value } from "@tfwalk/hcl/values/value";
import { derived, type Traced } from "./traced";

/** A block of a Terragrunt file, evaluated. */
export interface Section {
  readonly type: string;
  /** Its label, or empty. */
  readonly name: string;
  readonly values: ReadonlyMap<string, Traced>;
  readonly range: Range;
}

export interface Inputs {
  readonly values: ReadonlyMap<string, Traced>;
  /** Set where some inputs come from a map whose keys are unknown. */
  readonly rest: Traced | undefined;
}

export type Strategy = "shallow" | "deep";

export const NO_INPUTS: Inputs = { values: new Map(), rest: undefined };

/** `child` is the later of the two, and wins. */
export function mergeInputs(parent: Inputs, child: Inputs, strategy: Strategy): Inputs {
  const { rest } = child;
  const values = new Map(parent.values);
  if (rest !== undefined) for (const [name, own] of values) values.set(name, derived(rest.value, [rest, own]));
  for (const [name, own] of child.values) {
    const inherited = strategy === "deep" ? (parent.values.get(name) ?? parent.rest) : undefined;
    values.set(name, inherited === undefined ? own : deepMerged(inherited, own));
  }
  return { values, rest: rest && parent.rest ? derived(rest.value, [parent.rest, rest]) : (rest ?? parent.rest) };
}

/** Blocks of one type. A child's block replaces its parent's of the same name, unless the type has a rule of its own. */
export function mergeSections(
  parents: readonly Section[],
  children: readonly Section[],
  strategy: Strategy,
): Section[] {
  const merged = new Map(parents.map((section) => [section.name, section]));
  for (const child of children) {
    const { type, name } = child;
    const parent = merged.get(name);
    const isDeep = type === "dependencies" || (strategy === "deep" && (type === "terraform" || type === "dependency"));
    if (parent === undefined || !(isDeep || type === "terraform")) {
      merged.set(name, child);
      continue;
    }
    const values = new Map(parent.values);
    for (const [key, own] of child.values) {
      const inherited = isDeep ? values.get(key) : undefined;
      values.set(key, inherited === undefined ? own : deepMerged(inherited, own));
    }
    merged.set(name, { ...child, values });
  }
  return [...merged.values()];
}

function deepMerged(parent: Traced, child: Traced): Traced {
  const value = deepValue(parent.value, child.value);
  return value === child.value && value.whollyKnown ? child : derived(value, [parent, child]);
}

/** Lists are joined, maps are merged key by key, and otherwise the child wins. */
function deepValue(parent: Value, child: Value): Value {
  if (parent.kind === "unknown" && (isSequence(child) || isMapping(child))) return unknownFrom(dynamicType, [parent]);
  if (isSequence(parent) && isSequence(child)) return tupleValue([...parent.items, ...child.items]);
  if (!isMapping(parent) || !isMapping(child)) return child;
  const entries = new Map(parent.entries);
  for (const [key, own] of child.entries) {
    const inherited = entries.get(key);
    entries.set(key, inherited === undefined ? own : deepValue(inherited, own));
  }
  return objectValue(entries);
}

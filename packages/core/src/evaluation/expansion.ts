import type { Origin } from "@tfwalk/hcl/values/origin";
import { dynamicType } from "@tfwalk/hcl/values/type";
import { nullValue, objectValue, tupleValue, unknownValue, type Value } from "@tfwalk/hcl/values/value";
import type { InstanceKey } from "../addresses/instance";

/** One instance of a repeated block. `value` is `each.value`. */
export interface Iteration {
  readonly key: InstanceKey;
  readonly value?: Value | undefined;
}

/** The instances that a resource or a module call has in one instance of its module. */
export type Expansion =
  | { readonly kind: "single" }
  | { readonly kind: "disabled" }
  | { readonly kind: "count"; readonly count: number }
  | { readonly kind: "for_each"; readonly entries: ReadonlyMap<string, Value> }
  /** OpenTofu may know the instances, but tfwalk does not. */
  | { readonly kind: "deferred"; readonly origin: Origin | undefined };

export const SINGLE: Expansion = { kind: "single" };
export const LONE: Iteration = { key: undefined };
const ONLY_LONE: readonly Iteration[] = [LONE];

export function sizeOf(expansion: Expansion): number {
  if (expansion.kind === "count") return expansion.count;
  if (expansion.kind === "for_each") return expansion.entries.size;
  return expansion.kind === "single" ? 1 : 0;
}

export function iterationsOf(expansion: Expansion): readonly Iteration[] {
  if (expansion.kind === "single") return ONLY_LONE;
  if (expansion.kind === "count") return Array.from({ length: expansion.count }, (_, key) => ({ key }));
  if (expansion.kind === "for_each") return Array.from(expansion.entries, ([key, value]) => ({ key, value }));
  return [];
}

export function hasKey(expansion: Expansion, key: InstanceKey): boolean {
  if (typeof key === "number") return expansion.kind === "count" && key < expansion.count;
  if (typeof key === "string") return expansion.kind === "for_each" && expansion.entries.has(key);
  return expansion.kind === "single";
}

/** What a reference to the whole block gives, from the values of its instances in order. */
export function assemble(expansion: Expansion, values: readonly Value[]): Value {
  switch (expansion.kind) {
    case "single":
    case "disabled":
      return values[0] ?? nullValue();
    case "count":
      return tupleValue(values);
    case "for_each":
      return objectValue(new Map(Array.from(expansion.entries.keys(), (key, at) => [key, values[at] ?? nullValue()])));
    case "deferred":
      return unknownValue(dynamicType, expansion.origin);
  }
}

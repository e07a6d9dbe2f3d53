import { formatKey, type InstanceAddress, type InstanceKey } from "@tfwalk/core/addresses/instance";
import { formatResource } from "@tfwalk/core/addresses/resource";
import type { Repetition } from "@tfwalk/core/config/model";
import { iterationsOf, SINGLE, type Expansion, type Iteration } from "@tfwalk/core/evaluation/expansion";
import { decodeRepetition } from "@tfwalk/core/evaluation/repetition";
import type { Expression } from "@tfwalk/hcl/syntax/ast";
import { nullValue, numberValue, stringValue, type Value } from "@tfwalk/hcl/values/value";
import { MOST_BINDINGS, NO_NAMES, objectOf, type Names } from "../evaluation/bindings";
import { computed } from "./terms";

/** One instance of a resource or a module call. */
export interface Repeated {
  /** `ANY_KEY` where it stands for all the instances, which cannot be listed. */
  readonly key: InstanceKey;
  /** Its `each` or `count`. */
  readonly names: Names;
}

export interface Repetitions {
  readonly expansion: Expansion;
  readonly instances: readonly Repeated[];
  /** The value of `count` or `for_each`, where that is unknown. */
  readonly unknown?: Value | undefined;
}

/** No real key is a negative number. */
export const ANY_KEY = -1;

/** `decided` is what the walk made of the same repetition, if it got there. `depth` counts the module calls around the block whose instances cannot be listed, since their keys are not the block's own. */
export function repetitionsOf(
  repetition: Repetition | undefined,
  decided: Expansion | undefined,
  evaluate: (expression: Expression) => Value,
  depth: number,
): Repetitions {
  if (repetition === undefined) return { expansion: SINGLE, instances: [{ key: undefined, names: NO_NAMES }] };
  const isSettled =
    decided !== undefined &&
    decided.kind !== "deferred" &&
    iterationsOf(decided).every(({ value }) => value?.whollyKnown !== false);
  const value = isSettled ? nullValue() : evaluate(repetition.expression);
  const expansion = isSettled ? decided : decodeRepetition(repetition.kind, value, repetition.expression.range);
  // The walk has checked its own counts against the limit, but not one that only this evaluation can tell.
  if (
    !("severity" in expansion) &&
    expansion.kind !== "deferred" &&
    (isSettled || expansion.kind !== "count" || expansion.count <= MOST_BINDINGS)
  ) {
    const namesOf = ({ key, value: element }: Iteration): Names => {
      if (key === undefined) return NO_NAMES;
      return typeof key === "number"
        ? new Map([["count", objectOf({ index: numberValue(key) })]])
        : new Map([["each", objectOf({ key: stringValue(key), value: element ?? nullValue() })]]);
    };
    return {
      expansion,
      instances: iterationsOf(expansion).map((iteration) => ({ key: iteration.key, names: namesOf(iteration) })),
    };
  }
  // An instance that stays has the same key whatever happens to the others, but its value comes from the collection.
  const part = (text: string, operands: readonly Value[]): Value =>
    computed({ operator: `${text} ${depth}`, operands, text });
  const names = new Map([
    ["count", objectOf({ index: part("count.index", []) })],
    ["each", objectOf({ key: part("each.key", []), value: part("each.value", [value]) })],
  ]);
  return {
    expansion: { kind: "deferred", origin: value.origin },
    instances: [{ key: ANY_KEY, names }],
    unknown: value,
  };
}

/** An address, with `[*]` for keys that cannot be listed. */
export function formatWithAnyKey(address: InstanceAddress): string {
  const step = (name: string, key: InstanceKey): string => name + (key === ANY_KEY ? "[*]" : formatKey(key));
  const { module, resource } = address;
  return [
    ...module.map(({ name, key }) => step(`module.${name}`, key)),
    ...(resource ? [step(formatResource(resource), resource.key)] : []),
  ].join(".");
}

export function isDeferred({ module, resource }: InstanceAddress): boolean {
  return resource?.key === ANY_KEY || module.some(({ key }) => key === ANY_KEY);
}

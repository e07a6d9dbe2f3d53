import { mayBeEqual } from "@tfwalk/hcl/values/equality";
import { identical } from "@tfwalk/hcl/values/identical";
import { lengthBounds } from "@tfwalk/hcl/values/unknown";
import { isMapping, isSequence, type MappingValue, type Value } from "@tfwalk/hcl/values/value";
import { isLone, partAt } from "../../schemas/parts";
import { nestedIn, type BlockSchema, type NestedSchema } from "../../schemas/schema";
import { isEmpty } from "./compare";

export interface Differences {
  /** The written arguments and blocks that differ from the stored object, or may. */
  readonly differing: readonly string[];
  /** Those that the stored object has a value for, although only the configuration or a default can set them. */
  readonly unset: readonly string[];
}

type Difference = "none" | "unset" | "differs";

export function compareBySchema(schema: BlockSchema, config: MappingValue, stored: MappingValue): Differences {
  const found = [...config.entries].map(([name, part]) => [name, compareMember(schema, name, part, stored)] as const);
  const named = (wanted: Difference): string[] => found.flatMap(([name, one]) => (one === wanted ? name : []));
  return { differing: named("differs"), unset: named("unset") };
}

/** Whether a block leaves an argument or a type of nested block out. */
export function isAbsent(written: Value, isBlock: boolean): boolean {
  return written.kind === "null" || (isBlock && isEmpty(written));
}

function compareMember(schema: BlockSchema, name: string, written: Value, owner: Value): Difference {
  const [attribute, nested, stored] = [schema.attributes.get(name), nestedIn(schema, name), partAt(owner, name)];
  if (attribute?.writeOnly === true) return "none";
  if (isAbsent(written, attribute === undefined))
    return attribute?.computed === true || isZero(stored) ? "none" : "unset";
  if (!written.whollyKnown) return "differs";
  if (stored === undefined || stored.kind === "null") return isZero(written) ? "none" : "differs";
  if (nested === undefined) return identical(written, stored) || mayBeEqual(written, stored) ? "none" : "differs";
  return isLone(nested) ? compareObject(nested.schema, written, stored) : compareObjects(nested, written, stored);
}

function compareObject(schema: BlockSchema, written: Value, stored: Value | undefined): Difference {
  if (!isMapping(written) || stored === undefined) return "differs";
  return worstOf(Array.from(written.entries, ([name, part]) => compareMember(schema, name, part, stored)));
}

function compareObjects({ nesting, schema }: NestedSchema, written: Value, stored: Value): Difference {
  if (lengthBounds(written).maxLength !== lengthBounds(stored).maxLength) return "differs";
  const parts = isSequence(written) ? [...written.items.entries()] : isMapping(written) ? [...written.entries] : [];
  if (nesting !== "set") return worstOf(parts.map(([key, part]) => compareObject(schema, part, partAt(stored, key))));
  // The items of a set have no keys, so each written one takes the first stored one that it matches.
  const unclaimed = new Set(isSequence(stored) ? stored.items : []);
  let worst: Difference = "none";
  for (const [, part] of parts) {
    let found: Difference = "differs";
    for (const candidate of unclaimed) {
      found = compareObject(schema, part, candidate);
      if (found !== "differs" && unclaimed.delete(candidate)) break;
    }
    if (found === "differs") return found;
    worst = worstOf([worst, found]);
  }
  return worst;
}

function worstOf(differences: readonly Difference[]): Difference {
  return (["differs", "unset"] as const).find((one) => differences.includes(one)) ?? "none";
}

/** The older provider SDK stores these for what is not set. */
function isZero(value: Value | undefined): boolean {
  return value === undefined || isEmpty(value) || ("value" in value && [false, 0, ""].includes(value.value as never));
}

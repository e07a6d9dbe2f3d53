import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { objectValue, tupleValue, type Value } from "@tfwalk/hcl/values/value";
import { formatInstance, type InstanceKey } from "../../addresses/instance";
import type { Expansion } from "../../evaluation/expansion";
import { storedOpenObject } from "../../evaluation/stored-objects";
import { offlineOrigin, offlineUnknown } from "../../evaluation/unknowns";
import type { ResourceSchema } from "../../schemas/schema";
import type { StoredInstance } from "../../state/state";
import { unreadableState } from "./decide";
import type { PlannedInstance } from "./instance-planner";
import { storedBySchema } from "./schema-only";
import { storedObject } from "./schemaless";

/** The values of the stored instances that targeting spares, by the address of their module instance. */
export type Spared = ReadonlyMap<string, ReadonlyMap<InstanceKey, Value>>;

export function readSpared(spared: readonly StoredInstance[], schema: ResourceSchema | undefined): Spared | Diagnostic {
  const byModule = new Map<string, Map<InstanceKey, Value>>();
  for (const stored of spared) {
    const module = formatInstance({ module: stored.address.module });
    const values = byModule.get(module) ?? new Map<InstanceKey, Value>();
    try {
      byModule.set(module, values.set(stored.address.resource.key, valueOf(stored, schema)));
    } catch (thrown) {
      return unreadableState(thrown, formatInstance(stored.address), stored);
    }
  }
  return byModule;
}

/** With no schema that fits, its type may have attributes that the state lacks. */
function valueOf(stored: StoredInstance, schema: ResourceSchema | undefined): Value {
  const origin = offlineOrigin(formatInstance(stored.address), "is not in the state");
  return (schema && storedBySchema(stored, schema)) ?? storedOpenObject(storedObject(stored).entries, origin);
}

/**
 * What a reference to a block gives in a partial plan. OpenTofu reads it from the state and the changes so far, so a
 * spared instance counts even if its key is gone, and a new one that is left out does not.
 * Undefined where that is what the block expands to.
 */
export function partlyPlanned(
  name: string,
  expansion: Expansion,
  own: readonly PlannedInstance[],
  spared: ReadonlyMap<InstanceKey, Value> = new Map(),
): Value | undefined {
  const values = new Map(spared);
  for (const { address, change, value } of own) if (change !== undefined) values.set(address.resource.key, value);
  if (spared.size === 0 && values.size === own.length) return undefined;
  switch (expansion.kind) {
    case "single":
    case "disabled":
      return values.get(undefined);
    case "for_each":
      return objectValue(
        new Map([...values].filter((entry): entry is [string, Value] => typeof entry[0] === "string")),
      );
    case "count": {
      const length = [...values.keys()].reduce<number>(
        (most, key) => (typeof key === "number" ? Math.max(most, key + 1) : most),
        0,
      );
      const missing = offlineUnknown(name, "is left out by targeting");
      // One stored index must not decide how much memory this takes.
      if (length > own.length + spared.size) return missing;
      return tupleValue(Array.from({ length }, (_, key) => values.get(key) ?? missing));
    }
    case "deferred":
      return undefined;
  }
}

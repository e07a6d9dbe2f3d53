import { defaultLimits } from "@tfwalk/core/limits";
import { emptyValue } from "@tfwalk/core/schemas/implied-type";
import { changeMembers } from "@tfwalk/core/schemas/parts";
import type { BlockSchema } from "@tfwalk/core/schemas/schema";
import { convert } from "@tfwalk/hcl/values/convert";
import { valueFromData } from "@tfwalk/hcl/values/data";
import type { MappingValue } from "@tfwalk/hcl/values/value";
import type { OfflineSettings } from "./offline-settings";

export interface OfflineConfig {
  readonly value: MappingValue;
  /** The arguments that are left out or made up although answers depend on them, each with the reason. */
  readonly lacking: ReadonlyMap<string, string>;
}

/** What a provider is given in place of its block. */
export function offlineConfig(
  written: MappingValue,
  schema: BlockSchema,
  { passes, adds, needs = {} }: OfflineSettings,
  { env, loopback }: { readonly env: NodeJS.ProcessEnv; readonly loopback: string },
): OfflineConfig {
  const added = new Map(Object.entries(adds?.(loopback) ?? {}));
  const lacking = new Map<string, string>();
  const value = changeMembers(schema, emptyValue(schema), (empty, name) => {
    const [given, need] = [passes.includes(name) ? written.entries.get(name) : undefined, needs[name]];
    if (given?.origin?.offline === true) {
      lacking.set(name, `has no ${name} to go by, because that depends on ${given.origin.subject}`);
    } else if (given !== undefined && given.kind !== "null") return given;
    else if (need?.env.some((variable) => Boolean(env[variable])) === false) {
      lacking.set(name, `has no ${name} to go by, in its block or in ${need.env[0] ?? ""}`);
    }
    const data = lacking.has(name) ? need?.placeholder : added.get(name);
    return data === undefined ? empty : convert(valueFromData(data, defaultLimits), empty.type);
  });
  return { value, lacking };
}

import { objectName, type Change } from "@tfwalk/core/changes/change";
import { schemaOf } from "@tfwalk/core/schemas/lookup";
import { unreadableState } from "@tfwalk/core/walk/resources/decide";
import { storedValue } from "@tfwalk/core/walk/resources/orphans";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { storedName, type Scenario } from "./scenario";

/** A targeted destroy also takes what depends on its targets. The walk left those out, so their objects are read here. */
export async function withStoredValues(
  { state, schemas }: Scenario,
  destroyed: readonly Change[],
): Promise<{ changes: Change[]; diagnostics: Diagnostic[] }> {
  const byName = new Map(state.instances.map((stored) => [storedName(stored), stored]));
  const diagnostics: Diagnostic[] = [];
  const complete = async (change: Change): Promise<Change> => {
    const stored = change.before === undefined ? byName.get(objectName(change)) : undefined;
    if (stored === undefined) return change;
    const schema = change.schema ?? schemaOf(schemas, stored.provider.source, stored.address.resource);
    try {
      return { ...change, schema, before: await storedValue(stored, schema, undefined) };
    } catch (thrown) {
      diagnostics.push(unreadableState(thrown, change.name, stored));
      return change;
    }
  };
  return { changes: await Promise.all(destroyed.map(complete)), diagnostics };
}

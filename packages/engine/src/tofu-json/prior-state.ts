import { formatDeclaration, formatInstance } from "@tfwalk/core/addresses/instance";
import { objectName } from "@tfwalk/core/changes/change";
import { refreshState } from "@tfwalk/core/changes/refresh";
import { reach, targetsOf } from "@tfwalk/core/graph/digraph";
import { selectableOf } from "@tfwalk/core/nodes/capabilities";
import { hideEchoes } from "@tfwalk/core/reports/echoes";
import { schemaOf } from "@tfwalk/core/schemas/lookup";
import { storedValue } from "@tfwalk/core/walk/resources/orphans";
import { nullValue } from "@tfwalk/hcl/values/value";
import type { Walked } from "../plan";
import { listedObject, objectsOf, type ListedObject } from "./resources";
import { present, unlessEmpty, type ValueWriter } from "./values";

/** The objects of the state after its refresh, with those that were read or imported while planning. */
export async function priorObjects(
  { state, changes, schemas, built }: Walked,
  writer: ValueWriter,
): Promise<ListedObject[]> {
  const byName = new Map(changes.map((change) => [objectName(change), change]));
  const configured = new Map<string, readonly string[]>();
  const configuredFor = (block: string): readonly string[] => {
    const own = configured.has(block) ? undefined : built.graph.get(`${block} (expand)`);
    const below =
      own && [...reach(targetsOf(own), "out")].flatMap(({ value }) => selectableOf(value)?.declaration ?? []);
    if (below !== undefined) configured.set(block, below);
    return configured.get(block) ?? [];
  };

  const objects: ListedObject[] = [];
  for (const stored of refreshState(state, changes).instances) {
    const { address, deposed, tainted, dependencies, dependsAsConfigured } = stored;
    if (address.resource.mode !== "managed") continue;
    const change = byName.get(objectName({ name: formatInstance(address), deposed }));
    const schema = change?.schema ?? schemaOf(schemas, stored.provider.source, address.resource);
    const [value] = hideEchoes(change?.before ?? (await storedValue(stored, schema, undefined)), change?.after);
    const needs = [
      ...new Set([...dependencies, ...(dependsAsConfigured ? configuredFor(formatDeclaration(address)) : [])]),
    ].sort();
    const { module, json } = listedObject(
      { address, provider: change?.provider ?? stored.provider },
      schema?.version ?? stored.schemaVersion,
      value ?? nullValue(),
      writer,
    );
    objects.push({
      module,
      json: present({ ...json, depends_on: unlessEmpty(needs), tainted: tainted || undefined, deposed_key: deposed }),
    });
  }
  const read = changes.filter(({ address, action }) => address.resource.mode === "data" && action === "no-op");
  const data = read.map((change) =>
    listedObject(change, change.schema?.version ?? 0, objectsOf(change).after ?? nullValue(), writer),
  );
  const imported = changes.flatMap((change) => {
    const before = change.importing && objectsOf(change).before;
    return before === undefined ? [] : listedObject(change, change.schema?.version ?? 0, before, writer);
  });
  return [...data, ...objects, ...imported];
}

import { formatInstance, type ModuleStep, type ResourceInstanceAddress } from "@tfwalk/core/addresses/instance";
import { formatProviderSource } from "@tfwalk/core/addresses/provider";
import type { StoredProvider } from "@tfwalk/core/addresses/stored-provider";
import { stepsOf, type Change } from "@tfwalk/core/changes/change";
import { appendTo } from "@tfwalk/core/lists";
import { hideEchoes } from "@tfwalk/core/reports/echoes";
import { hideLikelySecrets } from "@tfwalk/core/state/likely-secrets";
import { isWriteOnly } from "@tfwalk/core/walk/resources/compare";
import { EPHEMERAL } from "@tfwalk/hcl/values/marks";
import { mapEntries } from "@tfwalk/hcl/values/parts";
import { attributeOfUnknown } from "@tfwalk/hcl/values/unknown";
import { isMapping, objectValue, type Value } from "@tfwalk/hcl/values/value";
import { present, unlessEmpty, type Json, type ValueWriter } from "./values";

/** The object before and after a change, with all that must stay hidden marked. */
export function objectsOf(change: Change): { before: Value | undefined; after: Value | undefined } {
  if (change.action === "open") return { before: undefined, after: undefined };
  const [before, after] = hideEchoes(change.before, change.schema === undefined ? writtenObject(change) : change.after);
  return { before, after };
}

/** With no schema, nobody can list an object's attributes. This has those that are known, and its unknown `id`. */
function writtenObject({ after, written, address }: Change): Value | undefined {
  if (after?.kind !== "unknown") return after;
  const entries = new Map([["id", attributeOfUnknown(after, "id")], ...(after.refinements.attributes ?? [])]);
  for (const [name, part] of written !== undefined && isMapping(written) ? written.entries : []) {
    const isKept = !isWriteOnly(name) && (part.deepMarks & EPHEMERAL) === 0;
    if (isKept && !entries.has(name)) entries.set(name, part);
  }
  return objectValue(mapEntries(entries, (part, name) => hideLikelySecrets(part, name, address.resource.type)));
}

export function identity(address: ResourceInstanceAddress, provider: StoredProvider): Json {
  const { mode, type, name, key } = address.resource;
  return present({
    address: formatInstance(address),
    mode,
    type,
    name,
    index: key,
    provider_name: formatProviderSource(provider.source),
  });
}

export function resourceChange(change: Change, writer: ValueWriter): Json {
  const { address, previousAddress, action, createsFirst, replacePaths = [], importing } = change;
  const { before, after } = objectsOf(change);
  return present({
    ...identity(address, change.provider),
    previous_address: previousAddress && formatInstance(previousAddress),
    module_address: address.module.length === 0 ? undefined : formatInstance({ module: address.module }),
    deposed: change.deposed,
    change: present({
      actions: stepsOf(action, createsFirst, change.forgets),
      before: writer.data(before),
      after: writer.data(after),
      after_unknown: after === undefined || after.whollyKnown ? {} : writer.unknown(after),
      before_sensitive: writer.sensitive(before),
      after_sensitive: writer.sensitive(after),
      replace_paths: unlessEmpty(replacePaths),
      importing: importing && present({ id: importing.id }),
    }),
    action_reason: change.reason,
  });
}

/** One object, for the tree of modules in `planned_values` or `prior_state`. */
export interface ListedObject {
  readonly module: readonly ModuleStep[];
  readonly json: Json;
}

export function listedObject(
  { address, provider }: Pick<Change, "address" | "provider">,
  schemaVersion: number,
  value: Value,
  writer: ValueWriter,
): ListedObject {
  const values = {
    schema_version: schemaVersion,
    values: writer.data(value),
    sensitive_values: writer.sensitive(value),
  };
  return { module: address.module, json: { ...identity(address, provider), ...values } };
}

/** Nests objects by the instances of their modules. */
export function moduleTree(objects: readonly ListedObject[], depth = 0): Json {
  const children = new Map<string, ListedObject[]>();
  for (const object of objects) {
    if (object.module.length > depth)
      appendTo(children, formatInstance({ module: object.module.slice(0, depth + 1) }), object);
  }
  return present({
    resources: unlessEmpty(objects.filter(({ module }) => module.length === depth).map(({ json }) => json)),
    child_modules: unlessEmpty(
      Array.from(children, ([address, inside]) => ({ ...moduleTree(inside, depth + 1), address })),
    ),
  });
}

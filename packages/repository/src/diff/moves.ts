import { formatKey, type InstanceAddress } from "@tfwalk/core/addresses/instance";
import type { Config } from "@tfwalk/core/config/model";
import { appendTo } from "@tfwalk/core/lists";
import { impliedModuleMoves } from "@tfwalk/core/state/implied-moves";
import { movesOf } from "@tfwalk/core/state/move-index";
import { applyMoves } from "@tfwalk/core/state/moves";
import type { StoredInstance } from "@tfwalk/core/state/state";
import type { Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { mapEntries } from "@tfwalk/hcl/values/parts";
import { isSequence, objectValue, stringValue, tupleValue, type Value } from "@tfwalk/hcl/values/value";
import { entriesOf } from "../evaluation/values";
import { formatWithAnyKey } from "../symbolic/instances";
import type { ResourceEntry, Side } from "../symbolic/side";
import { keyOf, termOf } from "../symbolic/terms";

/** Stands for the resources inside a module that cannot be seen, so that its moves are followed like any other's. */
const INSIDE = { mode: "managed", type: "inside", name: "it", key: undefined } as const;

/** Where `after`'s moves, written and implied, take the instances of `before`. Only those that move are listed. */
export function movesBetween(before: Side, after: Config): Map<string, InstanceAddress> {
  const moves = new Map<string, InstanceAddress>();
  if (movesOf(after).length === 0 && repeatsAlike(before.walked.config, after)) return moves;
  const instances = instancesOf(before);
  for (const { address, movedFrom } of applyMoves({ instances, outputs: new Map() }, after).state.instances) {
    if (movedFrom === undefined) continue;
    const isModule = movedFrom.resource.type === INSIDE.type;
    moves.set(
      formatWithAnyKey(isModule ? { module: movedFrom.module } : movedFrom),
      isModule ? { module: address.module } : address,
    );
  }
  return moves;
}

/** A module that gains or loses `count` moves by itself in OpenTofu 1.11, but Terraform destroys all that it holds. */
export function impliedMoveGaps(before: Side, after: Config): Gap[] {
  return impliedModuleMoves(instancesOf(before), after, movesOf(after)).map(({ move: { from, to, range } }) => {
    const [old, fresh] = [formatWithAnyKey(from), formatWithAnyKey(to)];
    const detail = `OpenTofu 1.11 moves it to ${fresh}, but Terraform destroys it and creates it again. A moved block keeps it in both.`;
    return { kind: "implied-move", subject: old, detail, range };
  });
}

/** Whether no block gains or loses `count` or the like, which is all that implies a move. */
function repeatsAlike(before: Config, after: Config): boolean {
  return [...before.modules].every(([path, { module }]) => {
    const later = after.modules.get(path)?.module;
    return (["resources", "moduleCalls"] as const).every((kind) =>
      [...module[kind]].every(
        ([name, { repetition }]) => repetition?.kind === later?.[kind].get(name)?.repetition?.kind,
      ),
    );
  });
}

function instancesOf(side: Side): StoredInstance[] {
  const opaque = [...side.frames.values()].flat().filter(({ isOpaque }) => isOpaque);
  const addresses = [
    ...side.resources.filter(({ address }) => address.resource.mode === "managed").map(({ address }) => address),
    ...opaque.map(({ steps }) => ({ module: steps, resource: INSIDE })),
  ];
  // Moves look at nothing but addresses.
  return addresses.map((address) => ({ address, deposed: undefined }) as StoredInstance);
}

/** Pairs each removed instance with the one added instance of its type that has the same known arguments. */
export function suggestMoves(
  removed: readonly ResourceEntry[],
  added: readonly ResourceEntry[],
): { from: ResourceEntry; to: ResourceEntry }[] {
  const types = new Set(removed.map(({ address }) => address.resource.type));
  const groups = new Map<string, { removed: ResourceEntry[]; added: ResourceEntry[] }>();
  for (const [side, entries] of [
    ["removed", removed],
    ["added", added],
  ] as const) {
    for (const entry of entries.filter(({ address }) => types.has(address.resource.type))) {
      const key = `${entry.address.resource.type} ${keyOf(withoutUnknowns(entry.frame.argumentsOf(entry.resource, entry.instance)))}`;
      const group = groups.get(key) ?? { removed: [], added: [] };
      group[side].push(entry);
      groups.set(key, group);
    }
  }
  return [...groups.values()].flatMap((group) => {
    const [[from], [to]] = [group.removed, group.added];
    if (from !== undefined && to !== undefined && group.removed.length + group.added.length === 2)
      return [{ from, to }];
    // Among several that look alike, only the same name and key, or else the same key, tells which is which.
    const sameName = ({ address }: ResourceEntry): string => address.resource.name + formatKey(address.resource.key);
    const byName = pairsBy(group, sameName);
    return byName.length > 0 ? byName : pairsBy(group, ({ address }) => formatKey(address.resource.key));
  });
}

function pairsBy(
  group: { removed: readonly ResourceEntry[]; added: readonly ResourceEntry[] },
  keyFor: (entry: ResourceEntry) => string,
): { from: ResourceEntry; to: ResourceEntry }[] {
  const [removed, added] = [group.removed, group.added].map((entries) => {
    const byKey = new Map<string, ResourceEntry[]>();
    for (const entry of entries) appendTo(byKey, keyFor(entry), entry);
    return byKey;
  });
  return [...(removed ?? [])].flatMap(([key, [from, second]]) => {
    const [to, other] = added?.get(key) ?? [];
    return from && to && !second && !other ? [{ from, to }] : [];
  });
}

/** An unknown may come from another instance that is renamed too, so it cannot tell two instances apart. */
function withoutUnknowns(value: Value): Value {
  if (value.whollyKnown) return value;
  if (value.kind !== "unknown")
    return isSequence(value)
      ? tupleValue(value.items.map(withoutUnknowns))
      : objectValue(mapEntries(entriesOf(value), withoutUnknowns));
  const { pieces, encoded } = termOf(value) ?? {};
  return pieces
    ? tupleValue(pieces.map(withoutUnknowns))
    : encoded
      ? withoutUnknowns(encoded.value)
      : stringValue("\0");
}

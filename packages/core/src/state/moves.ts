import { warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { enclosingAddresses, withoutKeys } from "../addresses/contains";
import { formatInstance, inModule, type InstanceAddress, type ModuleStep } from "../addresses/instance";
import { formatResource } from "../addresses/resource";
import type { Config, ModuleTree, Move } from "../config/model";
import type { ResourceInstanceAddress, StoredInstance } from "./state";

/** A `moved` block at one place in the tree of modules. */
export interface PlacedMove {
  readonly tree: ModuleTree;
  readonly move: Move;
}

export interface MovedState {
  /** The current objects, by their address after all moves. */
  readonly current: ReadonlyMap<string, StoredInstance>;
  readonly deposed: readonly StoredInstance[];
  readonly diagnostics: readonly Diagnostic[];
}

export function movesOf(config: Config): PlacedMove[] {
  return [...config.modules.values()].flatMap((tree) => tree.module.moves.map((move) => ({ tree, move })));
}

/** The printed address, with no keys, that one end of a move has when seen from the root. */
export function keylessEnd(tree: ModuleTree, end: InstanceAddress): string {
  return inModule(tree.path, formatInstance(withoutKeys(end)));
}

/** With no key at either end, a move takes every instance along, each with its key. */
export function movesAllInstances({ from, to }: Move): boolean {
  return lastKey(from) === undefined && lastKey(to) === undefined;
}

export function applyMoves(instances: readonly StoredInstance[], config: Config): MovedState {
  const moves = movesOf(config);
  const byOrigin = new Map<string, PlacedMove[]>();
  for (const placed of moves) {
    const origin = keylessEnd(placed.tree, placed.move.from);
    const known = byOrigin.get(origin) ?? [];
    byOrigin.set(origin, known);
    known.push(placed);
  }
  const mentioned = new Set([...byOrigin.keys(), ...moves.map(({ tree, move }) => keylessEnd(tree, move.to))]);
  const moved = instances.map((instance): StoredInstance => {
    const explicit = moves.length === 0 ? instance.address : follow(instance.address, byOrigin);
    const address = withImpliedKey(explicit, config, mentioned);
    return address === instance.address
      ? instance
      : { ...instance, address, movedFrom: formatInstance(instance.address) };
  });
  return settle(instances, moved);
}

/** An object that is at an address already keeps it, and one that was to move there stays where it was. */
function settle(before: readonly StoredInstance[], after: readonly StoredInstance[]): MovedState {
  const current = new Map<string, StoredInstance>();
  const diagnostics: Diagnostic[] = [];
  for (const instance of after) {
    if (instance.movedFrom === undefined && instance.deposed === undefined)
      current.set(formatInstance(instance.address), instance);
  }
  for (const [index, instance] of after.entries()) {
    if (instance.movedFrom === undefined || instance.deposed !== undefined) continue;
    const address = formatInstance(instance.address);
    if (!current.has(address)) {
      current.set(address, instance);
      continue;
    }
    current.set(instance.movedFrom, before[index] ?? instance);
    const detail = `${instance.movedFrom} cannot move to ${address}, because the state has an object there already.`;
    diagnostics.push(warning("Unresolved resource instance address changes", detail));
  }
  return { current, deposed: after.filter(({ deposed }) => deposed !== undefined), diagnostics };
}

/** Follows a chain of moves. The innermost one goes first, or a module's move would carry its resources out of reach. */
function follow(
  start: ResourceInstanceAddress,
  byOrigin: ReadonlyMap<string, readonly PlacedMove[]>,
): ResourceInstanceAddress {
  const used = new Set<PlacedMove>();
  const step = (address: ResourceInstanceAddress): ResourceInstanceAddress | undefined => {
    for (const origin of enclosingAddresses(address)) {
      for (const placed of byOrigin.get(origin) ?? []) {
        const next = used.has(placed) ? undefined : destinationOf(address, placed);
        if (next === undefined) continue;
        used.add(placed);
        return next;
      }
    }
    return undefined;
  };
  let address = start;
  for (let next = step(address); next !== undefined; next = step(address)) address = next;
  return address;
}

/** The names match already, so only the keys are left to compare. */
function destinationOf(
  address: ResourceInstanceAddress,
  { tree, move }: PlacedMove,
): ResourceInstanceAddress | undefined {
  const { from, to } = move;
  const all = movesAllInstances(move);
  const above = address.module.slice(0, depthOf(tree));
  const matched = address.module.slice(above.length, above.length + from.module.length);
  const isOpenEnd = (at: number): boolean => all && from.resource === undefined && at === matched.length - 1;
  if (!matched.every(({ key }, at) => isOpenEnd(at) || key === from.module[at]?.key)) return undefined;

  if (from.resource !== undefined && to.resource !== undefined) {
    if (!all && from.resource.key !== address.resource.key) return undefined;
    return {
      module: [...above, ...to.module],
      resource: all ? { ...to.resource, key: address.resource.key } : to.resource,
    };
  }
  const rekey = (step: ModuleStep, at: number): ModuleStep =>
    all && at === to.module.length - 1 ? { ...step, key: matched.at(-1)?.key } : step;
  const below = address.module.slice(above.length + matched.length);
  return { module: [...above, ...to.module.map(rekey), ...below], resource: address.resource };
}

/** Adding or removing `count` moves an object to or from index 0, unless a `moved` block speaks of the resource. */
function withImpliedKey(
  address: ResourceInstanceAddress,
  config: Config,
  mentioned: ReadonlySet<string>,
): ResourceInstanceAddress {
  const { module, resource } = address;
  if (resource.key !== undefined && resource.key !== 0) return address;
  const path = formatInstance(withoutKeys({ module }));
  const declared = config.modules.get(path)?.module.resources.get(formatResource(resource));
  const kind = declared?.repetition?.kind;
  if (declared === undefined || kind === "for_each" || mentioned.has(inModule(path, formatResource(resource))))
    return address;
  const key = kind === "count" ? 0 : undefined;
  return key === resource.key ? address : { module, resource: { ...resource, key } };
}

function lastKey({ module, resource }: InstanceAddress): ModuleStep["key"] {
  return (resource ?? module.at(-1))?.key;
}

function depthOf(tree: ModuleTree): number {
  return tree.caller === undefined ? 0 : depthOf(tree.caller.tree) + 1;
}

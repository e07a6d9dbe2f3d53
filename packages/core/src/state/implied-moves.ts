import { withoutKeys } from "../addresses/contains";
import { formatInstance, inModule, type InstanceKey, type ResourceInstanceAddress } from "../addresses/instance";
import { formatResource } from "../addresses/resource";
import type { Config, Repetition } from "../config/model";
import { keylessEnd, movesAllInstances, selectorOf, selectorsFor, withLastKey, type PlacedMove } from "./move-index";
import type { StoredInstance } from "./state";

// Adding or removing `count` moves an object to or from index 0, unless a `moved` block speaks of it. What counts is
// the address in the state, so nothing is implied at a place that a `moved` block leads to.

/** Gives a function that returns the same address where no move is implied for the resource. */
export function withImpliedKey(
  config: Config,
  written: readonly PlacedMove[],
): (address: ResourceInstanceAddress) => ResourceInstanceAddress {
  const mentioned = new Set(
    written.flatMap(({ tree, move }) => [move.from, move.to].map((end) => keylessEnd(tree, end))),
  );
  return (address) => {
    const { module, resource } = address;
    const path = formatInstance(withoutKeys({ module }));
    const name = formatResource(resource);
    const declared = config.modules.get(path)?.module.resources.get(name);
    if (declared === undefined || mentioned.has(inModule(path, name))) return address;
    const key = impliedKey(resource.key, declared.repetition);
    return key === resource.key ? address : { module, resource: { ...resource, key } };
  };
}

/** As in OpenTofu, only a module instance that has a resource of its own moves. */
export function impliedModuleMoves(
  instances: readonly StoredInstance[],
  config: Config,
  written: readonly PlacedMove[],
): PlacedMove[] {
  const mentioned = new Set(
    written.flatMap(({ tree, move }) =>
      [move.from, move.to].map(({ module, resource }) =>
        selectorOf(tree.path, { module }, resource === undefined && movesAllInstances(move)),
      ),
    ),
  );
  // The instances of one resource share their list of steps.
  return [...new Set(instances.map(({ address }) => address.module))].flatMap((module) => {
    const from = { module };
    const call = config.modules.get(formatInstance(withoutKeys(from)))?.caller?.call;
    const stored = module.at(-1)?.key;
    const key = call === undefined ? stored : impliedKey(stored, call.repetition);
    if (call === undefined || key === stored) return [];
    if ([...selectorsFor(from)].some(([selector]) => mentioned.has(selector))) return [];
    return [{ tree: config.root, move: { from, to: withLastKey(from, key), range: call.range, extent: call.extent } }];
  });
}

function impliedKey(stored: InstanceKey, repetition: Repetition | undefined): InstanceKey {
  if (repetition?.kind === "for_each" || (stored !== undefined && stored !== 0)) return stored;
  return repetition?.kind === "count" ? 0 : undefined;
}

import { warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { formatInstance, type ResourceInstanceAddress } from "../addresses/instance";
import type { Config } from "../config/model";
import { impliedModuleMoves, withImpliedKey } from "./implied-moves";
import { MoveIndex, movesOf, type PlacedMove } from "./move-index";
import { changeState, type DraftInstance, type State, type StoredInstance } from "./state";

/** Applies the `moved` blocks, and the moves that adding or removing `count` implies. */
export function applyMoves(state: State, config: Config): { state: State; diagnostics: Diagnostic[] } {
  const { instances } = state;
  const written = movesOf(config);
  const index = new MoveIndex([...written, ...impliedModuleMoves(instances, config, written)]);
  const start = withImpliedKey(config, written);
  const staying = instances.filter(({ address }) => start(address) === address && !index.next(address));
  const taken = new Set(staying.length === instances.length ? [] : staying.flatMap(({ address }) => placesOf(address)));
  const blocked = new Map<string, Diagnostic>();

  const follow = (stored: ResourceInstanceAddress): ResourceInstanceAddress => {
    const used = new Set<PlacedMove>();
    let address = start(stored);
    for (let step = index.next(address, used); step !== undefined; step = index.next(address, used)) {
      used.add(step.placed);
      if (taken.has(step.to)) blocked.set(step.from, cannotMove(step.from, step.to));
      else address = step.address;
    }
    return address;
  };
  const destinations = new Map<number, ResourceInstanceAddress>();
  const occupied = new Set<string>();
  for (const [at, { address, deposed }] of instances.entries()) {
    const destination = follow(address);
    if (destination !== address) destinations.set(at, destination);
    else if (deposed === undefined) occupied.add(formatInstance(address));
  }
  const moved = changeState(state, (draft) => {
    for (const [at, destination] of destinations) {
      const { address, deposed } = instances[at] as StoredInstance;
      const [from, to] = [formatInstance(address), formatInstance(destination)];
      // Of two objects that end at one address, the second stays where it was.
      if (deposed === undefined && occupied.has(to)) blocked.set(from, cannotMove(from, to));
      else Object.assign(draft[at] as DraftInstance, { address: destination, movedFrom: address });
      if (deposed === undefined) occupied.add(to);
    }
  });
  return { state: moved, diagnostics: [...blocked.values()] };
}

/** A module instance or a whole resource cannot move to where the state has any part of another. */
function placesOf({ module, resource }: ResourceInstanceAddress): string[] {
  const whole = formatInstance({ module, resource: { ...resource, key: undefined } });
  return [formatInstance({ module }), `${whole}[*]`, formatInstance({ module, resource })];
}

function cannotMove(from: string, to: string): Diagnostic {
  const detail = `${from} cannot move to ${to}, because the state has an object there already.`;
  return warning("Unresolved resource instance address changes", detail);
}

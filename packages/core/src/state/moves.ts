import { warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { formatInstance } from "../addresses/instance";
import type { Config } from "../config/model";
import { impliedModuleMoves, withImpliedKey } from "./implied-moves";
import { MoveIndex, movesOf, type PlacedMove } from "./move-index";
import type { ResourceInstanceAddress, StoredInstance } from "./state";

export interface MovedState {
  /** The current objects, by their address after all moves. */
  readonly current: ReadonlyMap<string, StoredInstance>;
  readonly deposed: readonly StoredInstance[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Applies the `moved` blocks, and the moves that adding or removing `count` implies. */
export function applyMoves(instances: readonly StoredInstance[], config: Config): MovedState {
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
  const moved = instances.map((instance): StoredInstance => {
    const address = follow(instance.address);
    return address === instance.address ? instance : { ...instance, address, movedFrom: instance.address };
  });
  return settle(moved, [...blocked.values()]);
}

/** A module instance or a whole resource cannot move to where the state has any part of another. */
function placesOf({ module, resource }: ResourceInstanceAddress): string[] {
  const whole = formatInstance({ module, resource: { ...resource, key: undefined } });
  return [formatInstance({ module }), `${whole}[*]`, formatInstance({ module, resource })];
}

/** Of two objects that end at one address, the second stays where it was. */
function settle(instances: readonly StoredInstance[], diagnostics: Diagnostic[]): MovedState {
  const current = new Map<string, StoredInstance>();
  const living = instances.filter(({ deposed }) => deposed === undefined);
  for (const instance of living) {
    if (instance.movedFrom === undefined) current.set(formatInstance(instance.address), instance);
  }
  for (const instance of living) {
    if (instance.movedFrom === undefined) continue;
    const [from, to] = [formatInstance(instance.movedFrom), formatInstance(instance.address)];
    if (current.has(to)) {
      current.set(from, { ...instance, address: instance.movedFrom, movedFrom: undefined });
      diagnostics.push(cannotMove(from, to));
    } else {
      current.set(to, instance);
    }
  }
  return { current, deposed: instances.filter(({ deposed }) => deposed !== undefined), diagnostics };
}

function cannotMove(from: string, to: string): Diagnostic {
  const detail = `${from} cannot move to ${to}, because the state has an object there already.`;
  return warning("Unresolved resource instance address changes", detail);
}

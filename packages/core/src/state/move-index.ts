import { withoutKeys } from "../addresses/contains";
import {
  formatInstance,
  inModule,
  type InstanceAddress,
  type ModuleStep,
  type ResourceInstanceAddress,
} from "../addresses/instance";
import type { Config, ModuleTree, Move } from "../config/model";

/** A move at one place in the tree of modules. */
export interface PlacedMove {
  readonly tree: ModuleTree;
  readonly move: Move;
}

/** One move of one object. */
interface MoveStep {
  readonly placed: PlacedMove;
  readonly address: ResourceInstanceAddress;
  /** What moves as one: a module instance, a resource instance, or a whole resource, which ends in `[*]`. */
  readonly from: string;
  readonly to: string;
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

/** Names what the end of a move selects. The module that holds the block stands for all its instances. */
export function selectorOf(holder: string, end: InstanceAddress, everyKey: boolean): string {
  return `${holder} ${formatInstance(everyKey ? withLastKey(end, undefined) : end)}${everyKey ? "[*]" : ""}`;
}

/** Each selector that matches `end`, with the depth of the module that would hold its block. */
export function* selectorsFor(end: InstanceAddress): Generator<[selector: string, depth: number]> {
  const { module, resource } = end;
  for (const everyKey of [false, true]) {
    for (let depth = module.length; depth >= 0; depth--) {
      const holder = formatInstance(withoutKeys({ module: module.slice(0, depth) }));
      yield [selectorOf(holder, { module: module.slice(depth), resource }, everyKey), depth];
    }
  }
}

/** Finds an object's next move in a time that does not grow with the number of moves. */
export class MoveIndex {
  readonly #byOrigin = new Map<string, PlacedMove>();

  constructor(moves: readonly PlacedMove[]) {
    for (const placed of moves) {
      this.#byOrigin.set(selectorOf(placed.tree.path, placed.move.from, movesAllInstances(placed.move)), placed);
    }
  }

  /** The innermost move goes first, or that of a module or a whole resource would carry the object out of its reach. */
  next(address: ResourceInstanceAddress, used?: ReadonlySet<PlacedMove>): MoveStep | undefined {
    if (this.#byOrigin.size === 0) return undefined;
    const modules = address.module.map((_, at) => ({ module: address.module.slice(0, at + 1) }));
    for (const end of [address, ...modules.reverse()]) {
      for (const [selector, depth] of selectorsFor(end)) {
        const placed = this.#byOrigin.get(selector);
        if (placed !== undefined && used?.has(placed) !== true) return stepOf(address, end, placed, depth);
      }
    }
    return undefined;
  }
}

function stepOf(address: ResourceInstanceAddress, from: InstanceAddress, placed: PlacedMove, depth: number): MoveStep {
  const everyKey = movesAllInstances(placed.move);
  const { module, resource } = everyKey ? withLastKey(placed.move.to, lastKey(from)) : placed.move.to;
  const to = { module: [...address.module.slice(0, depth), ...module], resource };
  const print = (end: InstanceAddress): string =>
    everyKey && resource !== undefined ? `${formatInstance(withLastKey(end, undefined))}[*]` : formatInstance(end);
  return {
    placed,
    address: {
      module: [...to.module, ...address.module.slice(from.module.length)],
      resource: resource ?? address.resource,
    },
    from: print(from),
    to: print(to),
  };
}

function lastKey({ module, resource }: InstanceAddress): ModuleStep["key"] {
  return (resource ?? module.at(-1))?.key;
}

export function withLastKey({ module, resource }: InstanceAddress, key: ModuleStep["key"]): InstanceAddress {
  if (resource !== undefined) return { module, resource: { ...resource, key } };
  return { module: module.map((step, at) => (at === module.length - 1 ? { ...step, key } : step)) };
}

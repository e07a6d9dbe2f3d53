import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { formatPlace } from "@tfwalk/hcl/diagnostics/range";
import { formatInstance, inModule, type InstanceAddress } from "../addresses/instance";
import { formatResource } from "../addresses/resource";
import type { Config, ModuleTree, Move } from "../config/model";
import type { ModuleInstance } from "../evaluation/module-instance";
import { instanceAt, presenceOf } from "../evaluation/presence";
import type { Scopes } from "../evaluation/scopes";
import { movesAllInstances, movesOf, type PlacedMove } from "../state/move-index";

/** The errors in `moved` blocks. They need no state, but some show only once instances are known. */
export function checkMoves(config: Config, scopes: Scopes): Diagnostic[] {
  const moves = movesOf(config).filter(({ tree }) => scopes.of(tree)[0]?.instance.isStandIn === false);
  const diagnostics: Diagnostic[] = [];
  const byOrigin = new Map<string, PlacedMove>();
  const byDestination = new Map<string, PlacedMove>();
  for (const placed of moves) {
    const { tree, move } = placed;
    const [from, to] = endsOf(placed);
    if (from === to) {
      diagnostics.push(error("Redundant move statement", `${from} is moved to itself. Remove this block.`, move.range));
      continue;
    }
    if (scopes.of(tree).some(({ instance }) => stillExists(move, instance))) {
      const detail = `${from} is said to have moved to ${to}, but the configuration still declares it.`;
      diagnostics.push(error("Moved object still exists", detail, move.range));
    }
    const rival = [byOrigin.get(from), byDestination.get(to)].find(
      (other) => other && endsOf(other).join() !== [from, to].join(),
    );
    if (rival !== undefined) {
      const detail = `The block at ${formatPlace(rival.move.range)} moves ${endsOf(rival).join(" to ")}. An object has one old address and one new one.`;
      diagnostics.push(error("Ambiguous move statements", detail, move.range));
    }
    byOrigin.set(from, placed);
    byDestination.set(to, placed);
  }
  return [...diagnostics, ...findLoops(byOrigin)];
}

function endsOf({ tree, move }: PlacedMove): [from: string, to: string] {
  return [endIn(tree, move.from), endIn(tree, move.to)];
}

function endIn(tree: ModuleTree, end: InstanceAddress): string {
  return inModule(tree.path, formatInstance(end));
}

function stillExists(move: Move, start: ModuleInstance): boolean {
  const { module, resource } = move.from;
  if (!movesAllInstances(move)) return presenceOf(move.from, start).kind === "present";
  const holders = resource === undefined ? module.slice(0, -1) : module;
  const holder = instanceAt(holders, start);
  if (resource !== undefined) return holder?.tree.module.resources.has(formatResource(resource)) === true;
  // A module may move into a child of itself, or of a call that takes its old name.
  const name = module.at(-1)?.name ?? "";
  const movesInside = formatInstance(move.to).startsWith(`${formatInstance(move.from)}.`);
  return !movesInside && holder?.tree.module.moduleCalls.has(name) === true;
}

function findLoops(byOrigin: ReadonlyMap<string, PlacedMove>): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const reachedFrom = new Map<PlacedMove, PlacedMove>();
  for (const first of byOrigin.values()) {
    let next: PlacedMove | undefined = first;
    for (; next !== undefined && !reachedFrom.has(next); next = byOrigin.get(endsOf(next)[1]))
      reachedFrom.set(next, first);
    if (next === undefined || reachedFrom.get(next) !== first) continue;
    const detail = `A chain of moved blocks leads from ${endsOf(next)[0]} back to it. Remove one of them.`;
    diagnostics.push(error("Cyclic dependency in move statements", detail, next.move.range));
  }
  return diagnostics;
}

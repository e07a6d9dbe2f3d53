import { componentsOf } from "./components";
import type { Link, Vertex } from "./digraph";

/** A strongly connected component, as a vertex of the acyclic graph that the components form. */
class Unit {
  readonly below: Unit[] = [];
  readonly above: Unit[] = [];
  /** The length of its longest path down. */
  level = 0;
  // Each mark names the search that set it, so none is ever cleared.
  listedBy: Unit | undefined;
  reachedBy: Unit | undefined;
  /** It lies at the end of a path of two links or more. */
  impliedFor: Unit | undefined;
  climb = 0;
}

/**
 * The links that a longer path implies. Those inside a cycle are never among them.
 *
 * Exact, in O(V + E) memory. No algorithm takes linear time on every graph. This one searches from both ends of each
 * link, spends equally on the two, and stops when either runs dry, so it pays for the smaller neighbourhood only.
 */
export function impliedLinks<T>(vertices: readonly Vertex<T>[]): Set<Link<T>> {
  const units = new Array<Unit | undefined>(vertices.length);
  const implied = new Set<Link<T>>();
  const search = new PathSearch();
  // A unit's search needs only the units below it, and those come first.
  for (const members of componentsOf(vertices)) {
    const unit = new Unit();
    for (const member of members) units[member.index] = unit;
    for (const member of members) for (const { to } of member.out) attach(unit, units[to.index]);
    if (unit.below.length < 2) continue;
    search.markImplied(unit);
    for (const member of members) {
      for (const link of member.out) if (units[link.to.index]?.impliedFor === unit) implied.add(link);
    }
  }
  return implied;
}

function attach(unit: Unit, target: Unit | undefined): void {
  if (target === undefined || target === unit || target.listedBy === unit) return;
  target.listedBy = unit;
  unit.below.push(target);
  target.above.push(unit);
  unit.level = Math.max(unit.level, target.level + 1);
}

class PathSearch {
  #climb = 0;
  /** The search down from one source serves all its targets. */
  #descent: Unit[] = [];
  #descended = 0;
  #floor = 0;

  markImplied(source: Unit): void {
    this.#descent = [];
    this.#descended = 0;
    this.#floor = source.below.reduce((lowest, { level }) => Math.min(lowest, level), source.level);
    for (const target of source.below) this.#reach(target, source);
    for (const target of source.below) {
      const hasRoom = target.level < source.level - 1 && target.above.length > 1;
      if (hasRoom && target.impliedFor !== source && this.#meets(source, target)) target.impliedFor = source;
    }
  }

  #meets(source: Unit, target: Unit): boolean {
    target.climb = ++this.#climb;
    const ascent = [target];
    let ascended = 0;
    let balance = 0;
    for (;;) {
      const upper = this.#descent[this.#descended];
      const lower = ascent[ascended];
      if (upper === undefined || lower === undefined) return false;
      if (balance + upper.below.length <= lower.above.length) {
        balance += upper.below.length;
        this.#descended++;
        if (this.#descend(upper, source)) return true;
      } else {
        balance -= lower.above.length;
        ascended++;
        if (this.#ascend(lower, source, ascent)) return true;
      }
    }
  }

  #descend(upper: Unit, source: Unit): boolean {
    let met = false;
    for (const unit of upper.below) {
      unit.impliedFor = source;
      if (unit.climb === this.#climb) met = true;
      if (unit.reachedBy !== source) this.#reach(unit, source);
    }
    return met;
  }

  #ascend(lower: Unit, source: Unit, ascent: Unit[]): boolean {
    for (const unit of lower.above) {
      if (unit.level >= source.level || unit.climb === this.#climb) continue;
      if (unit.reachedBy === source) return true;
      unit.climb = this.#climb;
      ascent.push(unit);
    }
    return false;
  }

  #reach(unit: Unit, source: Unit): void {
    unit.reachedBy = source;
    if (unit.level > this.#floor) this.#descent.push(unit);
  }
}

import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { containsInstance, withoutKeys } from "../addresses/contains";
import { formatInstance, type InstanceAddress } from "../addresses/instance";
import { withLastKey } from "../state/move-index";
import type { State } from "../state/state";

/** The graph keeps or drops whole resources. This applies the keys in `--target` and `--exclude` to their instances. */
export class Targeting {
  readonly #targets: readonly InstanceAddress[];
  readonly #excludes: readonly InstanceAddress[];

  constructor(targets: readonly InstanceAddress[], excludes: readonly InstanceAddress[]) {
    this.#targets = targets;
    this.#excludes = excludes;
  }

  get isPartial(): boolean {
    return this.#targets.length > 0 || this.#excludes.length > 0;
  }

  /** A resource that no target names is in the graph because a target needs it, so all its instances count. */
  plans(instance: InstanceAddress): boolean {
    const block = withoutKeys(instance);
    const isNamed = this.#targets.some((target) => containsInstance(withoutKeys(target), block));
    return isNamed ? this.selects(instance) : !this.#isExcluded(instance);
  }

  selects(instance: InstanceAddress): boolean {
    const isTarget = this.#targets.length === 0 || this.#targets.some((target) => containsInstance(target, instance));
    return isTarget && !this.#isExcluded(instance);
  }

  /** A partial plan must cover both addresses of each object that moves. */
  checkMoves(state: State): Diagnostic[] {
    if (!this.isPartial) return [];
    const ends = state.instances.flatMap(({ address, movedFrom }) => (movedFrom ? [movedFrom, address] : []));
    const missed = new Set(
      ends.filter((end) => !this.selects(end)).map((end) => formatInstance(withLastKey(end, undefined))),
    );
    if (missed.size === 0) return [];
    const advice = this.#targets.length > 0 ? "Also target" : "Do not exclude";
    const detail = `Objects in the state have moved, and a plan must cover their old and new addresses. ${advice} ${[...missed].sort().join(", ")}.`;
    return [error("Moved resource instances excluded by targeting", detail)];
  }

  #isExcluded(instance: InstanceAddress): boolean {
    return this.#excludes.some((exclude) => containsInstance(exclude, instance));
  }
}

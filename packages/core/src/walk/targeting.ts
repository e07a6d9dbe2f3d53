import { containsInstance, withoutKeys } from "../addresses/contains";
import type { InstanceAddress } from "../addresses/instance";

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
    const isNamed = this.#targets.some((target) => containsInstance(withoutKeys(target), instance));
    return isNamed ? this.selects(instance) : !this.#isExcluded(instance);
  }

  selects(instance: InstanceAddress): boolean {
    const isTarget = this.#targets.length === 0 || this.#targets.some((target) => containsInstance(target, instance));
    return isTarget && !this.#isExcluded(instance);
  }

  #isExcluded(instance: InstanceAddress): boolean {
    return this.#excludes.some((exclude) => containsInstance(exclude, instance));
  }
}

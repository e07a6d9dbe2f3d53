import type { Value } from "@tfwalk/hcl/values/value";
import { formatDeclaration, formatInstance, type InstanceAddress } from "../addresses/instance";

export type MockValues = ReadonlyMap<string, Value>;

/** For each step of an address, whether a target gives its key. */
type Pattern = readonly boolean[];

/** Values by target. A key that a target leaves out stands for every key. */
export class Overrides {
  /** By the target's printed address. */
  readonly #values = new Map<string, MockValues>();
  /** By the address without its keys, the most exact first. */
  readonly #patterns = new Map<string, Pattern[]>();

  has(target: InstanceAddress): boolean {
    return this.#values.has(formatInstance(target));
  }

  set(target: InstanceAddress, values: MockValues): void {
    this.#values.set(formatInstance(target), values);
    const declaration = formatDeclaration(target);
    const pattern = [...target.module, target.resource].map((step) => step?.key !== undefined);
    const others = (this.#patterns.get(declaration) ?? []).filter((other) => byExactness(other, pattern) !== 0);
    this.#patterns.set(declaration, [...others, pattern].sort(byExactness));
  }

  /** The values of the most exact target. Those of other targets are not mixed in. */
  find(instance: InstanceAddress): MockValues | undefined {
    if (this.#values.size === 0) return undefined;
    for (const pattern of this.#patterns.get(formatDeclaration(instance)) ?? []) {
      const values = this.#values.get(formatInstance(withKeysAt(pattern, instance)));
      if (values !== undefined) return values;
    }
    return undefined;
  }
}

/** The outermost key decides. */
function byExactness(left: Pattern, right: Pattern): number {
  const at = left.findIndex((hasKey, index) => hasKey !== right[index]);
  return at < 0 ? 0 : left[at] === true ? -1 : 1;
}

function withKeysAt(pattern: Pattern, { module, resource }: InstanceAddress): InstanceAddress {
  return {
    module: module.map(({ name, key }, at) => ({ name, key: pattern[at] === true ? key : undefined })),
    resource: resource && { ...resource, key: pattern.at(-1) === true ? resource.key : undefined },
  };
}

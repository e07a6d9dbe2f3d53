import type { Value } from "@tfwalk/hcl/values/value";
import { withoutKeys } from "../addresses/contains";
import { formatInstance, type InstanceAddress } from "../addresses/instance";
import type { ResourceNode } from "../nodes/resource";
import type { ModuleInstance } from "../walk/module-instance";
import type { InstanceScope } from "../walk/scope/instance-scope";

export type MockValues = ReadonlyMap<string, Value>;

/** What stands in for providers and modules. */
export class Mocks {
  /** By `MODE TYPE`, for each instance of a type. */
  readonly defaults = new Map<string, MockValues>();
  /** By the target's printed address. */
  readonly #overrides = new Map<string, MockValues>();
  /** By a target's address without its keys: for each step of an address, whether a target gives its key. */
  readonly #patterns = new Map<string, (readonly boolean[])[]>();

  /** Any key that `target` leaves out stands for every key. */
  override(target: InstanceAddress, values: MockValues): void {
    const [printed, keyless] = [formatInstance(target), formatInstance(withoutKeys(target))];
    this.#overrides.set(printed, new Map([...(this.#overrides.get(printed) ?? []), ...values]));
    const pattern = [...target.module, target.resource].map((step) => step?.key !== undefined);
    const others = (this.#patterns.get(keyless) ?? []).filter((other) => other.join() !== pattern.join());
    // An override for one instance comes after those for all, so that it wins.
    this.#patterns.set(
      keyless,
      [...others, pattern].sort((a, b) => keysIn(a) - keysIn(b)),
    );
  }

  valuesOf({ address, resource }: ResourceNode, scope: InstanceScope): MockValues | undefined {
    if (this.#patterns.size === 0 && this.defaults.size === 0) return undefined;
    const instance = {
      module: scope.instance.steps,
      resource: { ...resource.address, key: scope.names.iteration?.key },
    };
    return merged([
      this.defaults.get(`${resource.address.mode} ${resource.address.type}`),
      ...this.#matching(address, instance),
    ]);
  }

  outputsOf(instance: ModuleInstance): MockValues | undefined {
    const { path } = instance.tree;
    return this.#patterns.has(path) ? merged(this.#matching(path, { module: instance.steps })) : undefined;
  }

  #matching(keyless: string, instance: InstanceAddress): (MockValues | undefined)[] {
    const patterns = this.#patterns.get(keyless) ?? [];
    return patterns.map((pattern) => this.#overrides.get(formatInstance(withKeysAt(pattern, instance))));
  }
}

function withKeysAt(pattern: readonly boolean[], { module, resource }: InstanceAddress): InstanceAddress {
  return {
    module: module.map(({ name, key }, at) => ({ name, key: pattern[at] === true ? key : undefined })),
    resource: resource && { ...resource, key: pattern.at(-1) === true ? resource.key : undefined },
  };
}

function keysIn(pattern: readonly boolean[]): number {
  return pattern.filter(Boolean).length;
}

function merged(layers: readonly (MockValues | undefined)[]): MockValues | undefined {
  const present = layers.filter((layer) => layer !== undefined);
  return present.length <= 1 ? present[0] : new Map(present.flatMap((layer) => [...layer]));
}

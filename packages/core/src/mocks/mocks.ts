import type { Value } from "@tfwalk/hcl/values/value";
import { containsInstance } from "../addresses/contains";
import type { InstanceAddress } from "../addresses/instance";
import type { ResourceNode } from "../nodes/resource";
import type { ModuleInstance } from "../walk/module-instance";
import type { InstanceScope } from "../walk/scope/instance-scope";

export type MockValues = ReadonlyMap<string, Value>;

export interface Override {
  readonly target: InstanceAddress;
  readonly values: MockValues;
}

/** What stands in for providers and modules. */
export class Mocks {
  /** By the target's address without its keys. */
  readonly overrides = new Map<string, Override[]>();
  /** By `MODE TYPE`, for each instance of a type. */
  readonly defaults = new Map<string, MockValues>();

  valuesOf({ address, resource }: ResourceNode, scope: InstanceScope): MockValues | undefined {
    if (this.overrides.size === 0 && this.defaults.size === 0) return undefined;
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
    return this.overrides.has(path) ? merged(this.#matching(path, { module: instance.steps })) : undefined;
  }

  /** An override for one instance comes after those for all, so that it wins. */
  #matching(keyless: string, instance: InstanceAddress): MockValues[] {
    return (this.overrides.get(keyless) ?? [])
      .filter(({ target }) => containsInstance(withKeysOf(instance, target), instance))
      .sort((a, b) => keysIn(a.target) - keysIn(b.target))
      .map(({ values }) => values);
  }
}

/** In a mock's target, any key that is left out stands for every key. */
function withKeysOf(instance: InstanceAddress, { module, resource }: InstanceAddress): InstanceAddress {
  return { module: module.map(({ name, key }, at) => ({ name, key: key ?? instance.module[at]?.key })), resource };
}

function keysIn({ module, resource }: InstanceAddress): number {
  return [...module, resource].filter((part) => part?.key !== undefined).length;
}

function merged(layers: readonly (MockValues | undefined)[]): MockValues | undefined {
  const present = layers.filter((layer) => layer !== undefined);
  return present.length <= 1 ? present[0] : new Map(present.flatMap((layer) => [...layer]));
}

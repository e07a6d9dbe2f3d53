import { formatProviderSource, type ProviderSource } from "@tfwalk/core/addresses/provider";
import type { Config, Resource } from "@tfwalk/core/config/model";
import { sourceOf } from "@tfwalk/core/config/provider-source";

export interface ProviderUse {
  readonly source: ProviderSource;
  /** The first block of each type, by mode and type. */
  readonly resources: Map<string, Resource>;
}

/** The providers that have a resource or a block in any module, by source address. */
export function providersInUse(config: Config): ReadonlyMap<string, ProviderUse> {
  const uses = new Map<string, ProviderUse>();
  for (const module of new Set(Array.from(config.modules.values(), (tree) => tree.module))) {
    const byName = new Map<string, ProviderUse>();
    const useOf = (name: string): ProviderUse => {
      const known = byName.get(name);
      if (known !== undefined) return known;
      const source = sourceOf(module, name);
      const use = uses.get(formatProviderSource(source)) ?? { source, resources: new Map() };
      uses.set(formatProviderSource(source), use);
      byName.set(name, use);
      return use;
    };
    for (const { name } of module.providers.values()) if (!module.libraries.has(name)) useOf(name);
    for (const resource of module.resources.values()) {
      const [{ resources }, key] = [useOf(resource.provider.name), `${resource.address.mode} ${resource.address.type}`];
      if (!resources.has(key)) resources.set(key, resource);
    }
  }
  return uses;
}

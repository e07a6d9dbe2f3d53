import { formatProviderSource, type ProviderSource } from "@tfwalk/core/addresses/provider";
import type { Config } from "@tfwalk/core/config/model";
import { parseConstraints, type Constraint } from "@tfwalk/core/config/versions";

export interface Requirement {
  readonly source: ProviderSource;
  readonly constraints: Constraint[];
}

/** What all the modules together ask of each provider in `required_providers`, by its source address. */
export function requirementsOf(config: Config): ReadonlyMap<string, Requirement> {
  const requirements = new Map<string, Requirement>();
  for (const module of new Set(Array.from(config.modules.values(), (tree) => tree.module))) {
    for (const { name, source, version } of module.requiredProviders.values()) {
      const address = formatProviderSource(source);
      const requirement = requirements.get(address) ?? { source, constraints: [] };
      requirements.set(address, requirement);
      const texts = [version, module.providers.get(name)?.version];
      requirement.constraints.push(...texts.flatMap((text) => parseConstraints(text ?? "") ?? []));
    }
  }
  return requirements;
}

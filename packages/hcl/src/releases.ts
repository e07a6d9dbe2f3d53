import { warning } from "./diagnostics/diagnostic";
import type { Range } from "./diagnostics/range";
import type { Environment } from "./environment";

/** What an older release rejects and a newer one gives a value for. tfwalk gives the value, and says which is needed. */
const NEEDS = {
  containsNull: "contains() takes null only since OpenTofu 1.13 and Terraform 1.16.",
  mergeNull: "merge() takes null objects alone only since OpenTofu 1.13.",
  longSubnet: "cidrsubnets() adds more than 32 bits only since OpenTofu 1.13.",
  yamlMerges: "yamldecode() merges a list of mappings only since OpenTofu 1.12.",
  nullComparison:
    "Before OpenTofu 1.12 and Terraform 1.16, a secret inside a value makes its comparison with null a secret too.",
};

export function needsNewerRelease(feature: keyof typeof NEEDS, at: { environment: Environment; range: Range }): void {
  at.environment.warn?.(warning("Newer release needed", NEEDS[feature], at.range));
}

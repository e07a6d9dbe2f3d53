import { reportValue } from "@tfwalk/hcl/values/report";
import { formatProviderSource } from "../../addresses/provider";
import { formatStoredProvider } from "../../addresses/stored-provider";
import { bodyValue } from "../../evaluation/body";
import type { ValueOptions } from "../../reports/resources";
import type { ProviderReport } from "../../reports/result";
import { hideLikelySecrets } from "../../state/likely-secrets";
import type { ProviderInstance } from "./provider-instance";

/** A provider block often holds a credential, so an argument whose name says so is hidden. */
export function reportProviders(instances: readonly ProviderInstance[], options: ValueOptions): ProviderReport[] {
  return instances
    .filter(({ node }) => node.library === undefined)
    .map(({ node: { source, alias, module, range }, key, body }) => ({
      address: formatStoredProvider({ module, source, alias, key }),
      source: formatProviderSource(source),
      ...(alias !== undefined && { alias }),
      ...(key !== undefined && { key }),
      module,
      ...(range !== undefined && { range }),
      ...(options.showValues === true && { values: reportValue(hideLikelySecrets(bodyValue(body), ""), options) }),
    }));
}

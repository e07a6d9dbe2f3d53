import { builtinProvider, formatProviderSource, type ProviderSource } from "@tfwalk/core/addresses/provider";
import type { ProviderSupplier } from "@tfwalk/core/providers/provider";
import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { embeddedSupplier } from "../../suppliers";

/** The embedded providers, less the one that OpenTofu has built in. */
export function servableSupplier(source: ProviderSource, allowFetch: boolean): ProviderSupplier | undefined {
  const isBuiltIn = formatProviderSource(source) === formatProviderSource(builtinProvider);
  return isBuiltIn ? undefined : embeddedSupplier(source, { allowFetch, allowBuild: true });
}

export function notServable(address: string): Diagnostic {
  return error(
    "Unknown provider",
    `tfwalk brings opentofu/lua, opentofu/go and valentindeaconu/func, but not ${address}. For your own, give --provider SOURCE=FILE.`,
  );
}

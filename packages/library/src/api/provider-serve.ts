import { parseProviderSource } from "@tfwalk/core/addresses/provider";
import type { Limits } from "@tfwalk/core/limits";
import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { definedSupplier, type ProviderDefinition } from "@tfwalk/providers/define";

export interface ServeOptions {
  /** Let remote function libraries be downloaded. */
  readonly allowFetch?: boolean | undefined;
  readonly limits?: Partial<Limits> | undefined;
}

/**
 * Makes this process a provider plugin, and resolves once OpenTofu shuts it down, or at once with what prevents it.
 * `provider` is the source of one of tfwalk's own, or gives a definition. It is called after the handshake, so that
 * OpenTofu shows what it throws, and what it prints does no harm.
 */
export async function serveProvider(
  provider: string | (() => Promise<ProviderDefinition>),
  { allowFetch = false, limits: given }: ServeOptions = {},
): Promise<readonly Diagnostic[]> {
  const { isStartedAsPlugin, servePlugin } = await import("@tfwalk/providers/plugin/server/serve");
  const { resolveLimits } = await import("@tfwalk/core/limits");
  const { limits, diagnostics } = resolveLimits(given);
  if (diagnostics.length > 0) return diagnostics;
  if (!isStartedAsPlugin()) {
    const detail = 'OpenTofu starts a plugin itself. Run "tfwalk provider install", and then "tofu init".';
    return [error("Not started as a plugin", detail)];
  }
  if (typeof provider === "function") {
    await servePlugin(async (context) => definedSupplier(await provider()).start(context), limits);
    return [];
  }
  const { notServable, servableSupplier } = await import("@tfwalk/providers/plugin/server/servable");
  const source = parseProviderSource(provider);
  const supplier = source && servableSupplier(source, allowFetch);
  if (supplier === undefined) return [notServable(provider)];
  await servePlugin((context) => supplier.start(context), limits);
  return [];
}

import type { ProviderSupplier } from "@tfwalk/core/providers/provider";

export const builtinSupplier: ProviderSupplier = {
  runtime: "built-in",
  embedded: true,
  async start(context) {
    const { builtinProvider } = await import("./provider");
    return { kind: "started", provider: builtinProvider(context) };
  },
};

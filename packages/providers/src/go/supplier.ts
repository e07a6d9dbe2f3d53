import type { ProviderSupplier } from "@tfwalk/core/providers/provider";

export function goSupplier(options: { readonly allowBuild: boolean }): ProviderSupplier {
  return {
    runtime: "go",
    embedded: true,
    async start(context) {
      const { goProvider } = await import("./provider");
      return { kind: "started", provider: goProvider(context, options.allowBuild) };
    },
  };
}

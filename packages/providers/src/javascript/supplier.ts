import type { ProviderSupplier } from "@tfwalk/core/providers/provider";

export function funcSupplier(options: {
  readonly allowFetch: boolean;
  readonly allowBuild: boolean;
}): ProviderSupplier {
  return {
    runtime: "javascript",
    embedded: true,
    async start(context) {
      const { startFuncProvider } = await import("./provider");
      return startFuncProvider(context, options.allowFetch, options.allowBuild);
    },
  };
}

import type { ProviderSupplier } from "@tfwalk/core/providers/provider";

export const luaSupplier: ProviderSupplier = {
  runtime: "lua",
  embedded: true,
  async start(context) {
    const { luaProvider } = await import("./provider");
    return { kind: "started", provider: luaProvider(context) };
  },
};

import type { ProviderSource } from "@tfwalk/core/addresses/provider";
import type { ProviderContext, ProviderStart } from "@tfwalk/core/providers/provider";
import type { PluginOptions } from "../supplier";

export function startPlugin(..._: [ProviderSource, PluginOptions, ProviderContext]): Promise<ProviderStart> {
  return Promise.resolve({ kind: "unavailable", reason: "is a plugin", advice: "Plugins cannot be started yet." });
}

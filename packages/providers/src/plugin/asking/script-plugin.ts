import type { ProviderSource } from "@tfwalk/core/addresses/provider";
import type { ProviderContext, ProviderStart } from "@tfwalk/core/providers/provider";
import type { PluginOptions } from "../supplier";
import type { OfflineSettings } from "./offline-settings";
import { PlanningPlugin } from "./planning-plugin";

const SETTINGS: OfflineSettings = {
  passes: ["lua", "go", "library", "cache_path"],
  passesEnv: /^FUNC_(LIBRARY_.+_SOURCE|CACHE_PATH)$/,
  pure: { func: [] },
  runsScripts: true,
};

const OTHERWISE =
  "The lock file pins the registry's plugin, whose results can differ from tfwalk's own. Remove that entry to use tfwalk's.";

/** Starts the registry's own Lua, Go or func plugin. It has no functions until it is given its block, so it always is. */
export async function startScriptPlugin(
  source: ProviderSource,
  options: PluginOptions,
  allowFetch: boolean,
  context: ProviderContext,
): Promise<ProviderStart> {
  const plugin = new PlanningPlugin(source, options, context, { ...SETTINGS, isOnline: allowFetch });
  const start = await plugin.start(context).catch(async (bug: unknown) => {
    await plugin.close();
    throw bug;
  });
  if (start.kind !== "started") {
    await plugin.close();
    return start.kind === "unavailable" ? { ...start, advice: `${start.advice} ${OTHERWISE}` } : start;
  }
  const { provider } = start;
  const { configuration, resources } = provider;
  return {
    kind: "started",
    provider: {
      ...(configuration && { configuration }),
      resources,
      functions: () => provider.functions(),
      close: () => plugin.close(),
    },
  };
}

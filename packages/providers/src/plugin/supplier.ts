import type { ProviderSource } from "@tfwalk/core/addresses/provider";
import type { Constraint } from "@tfwalk/core/config/versions";
import type { ProviderContext, ProviderStart, ProviderSupplier } from "@tfwalk/core/providers/provider";

export interface PluginOptions {
  /** The absolute folder that `init` fills. */
  readonly dataDirectory: string;
  /** Mirrors to look in as well, laid out as `HOST/NAMESPACE/TYPE/VERSION/OS_ARCH`. */
  readonly pluginDirectories?: readonly string[] | undefined;
  /** What the configuration asks of its version. */
  readonly constraints?: readonly Constraint[] | undefined;
  /** Send the plugin its provider block. */
  readonly configure?: boolean | undefined;
}

type Start = (context: ProviderContext) => Promise<ProviderStart>;

export function pluginSupplier(source: ProviderSource, options: PluginOptions): ProviderSupplier {
  const start: Start = async (context) => {
    const { startPlugin } = await import("./client/start");
    return startPlugin(source, options, context);
  };
  return { runtime: "plugin", embedded: false, start: options.configure === true ? start : shared(start) };
}

/** Unconfigured, all the aliases of a provider are alike. They share one process, which the last of them closes. */
function shared(start: Start): Start {
  let starting: Promise<ProviderStart> | undefined;
  let users = 0;
  return async (context) => {
    users++;
    const started = await (starting ??= start(context));
    if (started.kind !== "started") return started;
    const close = async (): Promise<void> => {
      if (--users > 0) return;
      starting = undefined;
      await started.provider.close();
    };
    return { kind: "started", provider: { ...started.provider, close } };
  };
}

/** The registry's own plugin for a source that tfwalk has a stand-in for. */
export function scriptPluginSupplier(
  source: ProviderSource,
  options: PluginOptions,
  allowFetch: boolean,
): ProviderSupplier {
  return {
    runtime: "plugin",
    embedded: false,
    plansResources: true,
    async start(context) {
      const { startScriptPlugin } = await import("./asking/script-plugin");
      return startScriptPlugin(source, options, allowFetch, context);
    },
  };
}

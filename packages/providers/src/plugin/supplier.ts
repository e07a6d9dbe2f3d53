import type { ProviderSource } from "@tfwalk/core/addresses/provider";
import type { ProviderSupplier } from "@tfwalk/core/providers/provider";

export interface PluginOptions {
  /** Where `init` keeps its files. The default is TF_DATA_DIR, or else `.terraform`, from the root module. */
  readonly dataDirectory?: string | undefined;
  /** Mirrors to look in as well, laid out as `HOST/NAMESPACE/TYPE/VERSION/OS_ARCH`. */
  readonly pluginDirectories?: readonly string[] | undefined;
  /** Send the plugin its provider block. */
  readonly configure?: boolean | undefined;
}

export function pluginSupplier(source: ProviderSource, options: PluginOptions): ProviderSupplier {
  return {
    runtime: "plugin",
    embedded: false,
    async start(context) {
      const { startPlugin } = await import("./client/start");
      return startPlugin(source, options, context);
    },
  };
}

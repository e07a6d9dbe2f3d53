import { cloneable } from "@tfwalk/hcl/diagnostics/cloneable";
import type { InstallOptions, InstallResult } from "@tfwalk/providers/plugin/server/install";
import type { Config } from "./load";

/** Writes launchers into the configuration's `terraform.d/plugins`, where `tofu init` finds them. */
export async function installProviders(config: Config, options: InstallOptions): Promise<InstallResult> {
  const { modelOf } = await import("./load");
  const { installPlugins } = await import("@tfwalk/providers/plugin/server/install");
  return cloneable(await installPlugins(modelOf(config), options));
}

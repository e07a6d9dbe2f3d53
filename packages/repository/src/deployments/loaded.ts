import { optionsOf } from "@tfwalk/core/config/load";
import type { Config } from "@tfwalk/core/config/model";
import type { Preset } from "@tfwalk/core/config/preset";
import { folderOnDisk } from "@tfwalk/core/config/root-folder";
import { overlayFiles } from "@tfwalk/core/files/overlay";
import { Checkout } from "../checkout/checkout";
import { inferredAt, type Opened } from "./deployment";

/** The deployment behind each configuration that was loaded as one. A reload keeps the preset, so that is the key. */
const deployments = new WeakMap<Preset, Pick<Opened, "id" | "checkout">>();

export function rememberDeployment({ config, id, checkout }: Opened): void {
  deployments.set(config.preset, { id, checkout });
}

/** Where a configuration came from, so that it can be loaded again for another purpose or at another revision. */
export function deploymentOf(config: Config): Pick<Opened, "id" | "checkout"> & { readonly isPlain: boolean } {
  const known = deployments.get(config.preset);
  // Its files are looked at afresh, since they may have changed since the load.
  if (known !== undefined) return { id: known.id, checkout: known.checkout.at(undefined), isPlain: false };
  const { variables, inputs, env, workspace, confine, limits, files } = optionsOf(config);
  const disk =
    files === undefined ? overlayFiles(folderOnDisk(config.directory, confine).files, config.held) : config.files;
  const checkout = new Checkout(config.directory, disk, { variables, inputs, env, workspace, confine, limits });
  return { id: inferredAt(checkout, config.directory), checkout, isPlain: true };
}

import { join } from "node:path";
import { loadConfig, type LoadOptions } from "@tfwalk/core/config/load";
import type { Config } from "@tfwalk/core/config/model";
import { folderOnDisk } from "@tfwalk/core/config/root-folder";
import { kindAt } from "@tfwalk/repository/files/paths";
import type { DeploymentOptions } from "@tfwalk/repository/loading/load";
import { flag, text, type Shapes } from "../arguments/shape";

export type { DeploymentOptions };

export const deploymentShapes: Shapes<DeploymentOptions> = { deployment: text, upstream: flag };

const TERRAGRUNT_FILES = ["terragrunt.hcl", "terragrunt.hcl.json", "terragrunt.stack.hcl"];

/** Loads the code for whole repositories only where the root module is not a plain one. */
export async function loadRoot({ deployment, upstream, ...options }: LoadOptions & DeploymentOptions): Promise<Config> {
  const needsRepository = deployment !== undefined || upstream === true;
  const { files, ...onDisk } = options;
  if (files !== undefined && needsRepository)
    throw new TypeError("The options deployment and upstream need a folder, not files in memory.");
  if (files !== undefined || !(needsRepository || holdsTerragrunt(options))) return loadConfig(options);
  return (await import("@tfwalk/repository/loading/load")).loadDeployment({ ...onDisk, deployment, upstream });
}

function holdsTerragrunt({ directory: name = ".", confine }: LoadOptions): boolean {
  const { directory, files } = folderOnDisk(name, confine);
  return TERRAGRUNT_FILES.some((file) => kindAt(files, join(directory, file)) === "file");
}

import { cloneable } from "@tfwalk/hcl/diagnostics/cloneable";
import type {
  AffectedDeployment,
  AffectedRootsOptions,
  AffectedRootsResult,
} from "@tfwalk/repository/affected/recursive";
import type { ChangedFile } from "@tfwalk/repository/affected/outcomes";
import type { RemovedDeployment } from "@tfwalk/repository/affected/removals";
import type { AffectedOptions, AffectedResult } from "@tfwalk/repository/affected/single";
import type { Cause } from "@tfwalk/repository/pieces/cause";
import type { AffectedNode } from "@tfwalk/repository/tracing/spread";
import { buildShapes, changeShapes, settingShapes } from "../arguments/options";
import { checkArgument, checkOptions, number, text } from "../arguments/shape";
import { fetchingForRoots, fetchingLike, fetchShapes, type FetchOptions } from "./fetch-modules";
import { modelOf, type Config } from "./load";

export type {
  AffectedDeployment,
  AffectedNode,
  AffectedOptions,
  AffectedResult,
  AffectedRootsOptions,
  AffectedRootsResult,
  Cause,
  ChangedFile,
  RemovedDeployment,
};

/** What a change reaches in one configuration. In doubt, a node counts as affected. No plugin or script is started. */
export async function affected(config: Config, options: AffectedOptions): Promise<AffectedResult> {
  const model = modelOf(config);
  checkOptions("affected()", options, { ...changeShapes, ...buildShapes });
  const { affectedNodes } = await import("@tfwalk/repository/affected/single");
  return cloneable(await fetchingLike(model, () => affectedNodes(model, options)));
}

/** The root modules and deployments under a folder that a change reaches. Bad input is in `diagnostics`. */
export async function affectedRoots(
  directory: string,
  options: AffectedRootsOptions & FetchOptions,
): Promise<AffectedRootsResult> {
  checkArgument("The folder of affectedRoots()", directory, text);
  checkOptions("affectedRoots()", options, { ...changeShapes, ...settingShapes, ...fetchShapes, threads: number });
  const recursive = await import("@tfwalk/repository/affected/recursive");
  return cloneable(
    await fetchingForRoots(options, (settings) => recursive.affectedRoots(directory, settings as AffectedRootsOptions)),
  );
}

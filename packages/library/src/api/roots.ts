import { cloneable } from "@tfwalk/hcl/diagnostics/cloneable";
import type { Deployment } from "@tfwalk/repository/inspection/describe";
import type { RepositoryOptions } from "@tfwalk/repository/inspection/repository";
import type { RootsResult } from "@tfwalk/repository/roots/list";
import type { RootGraph, RootLink } from "@tfwalk/repository/roots/order";
import { settingShapes } from "../arguments/options";
import { checkArgument, checkOptions, number, text } from "../arguments/shape";
import { fetchingForRoots, fetchShapes, type FetchOptions } from "./fetch-modules";

export type { Deployment, RepositoryOptions, RootGraph, RootLink, RootsResult };

/** The deployments under a folder, their links, and the order to apply them in. Bad input is in `diagnostics`. */
export async function listRoots(
  directory: string,
  options: RepositoryOptions & FetchOptions = {},
): Promise<RootsResult> {
  checkArgument("The folder of listRoots()", directory, text);
  checkOptions("listRoots()", options, { ...settingShapes, ...fetchShapes, threads: number });
  const list = await import("@tfwalk/repository/roots/list");
  return cloneable(await fetchingForRoots(options, (settings) => list.listRoots(directory, settings)));
}

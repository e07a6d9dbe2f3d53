import { cloneable } from "@tfwalk/hcl/diagnostics/cloneable";
import type { CompareOptions } from "@tfwalk/repository/diff/compare";
import type { DeploymentDiff, DiffRootsOptions, DiffRootsResult } from "@tfwalk/repository/diff/recursive";
import type {
  ArgumentDiff,
  DiffCause,
  DiffResult,
  DiffValue,
  ItemDiff,
  ResourceDiff,
} from "@tfwalk/repository/diff/result";
import { planShapes, settingShapes } from "../arguments/options";
import { checkArgument, checkOptions, number, record, text, type Shapes } from "../arguments/shape";
import { fetchingForRoots, fetchingLike, fetchShapes, type FetchOptions } from "./fetch-modules";
import { modelOf, type Config } from "./load";

export type {
  ArgumentDiff,
  DeploymentDiff,
  DiffCause,
  DiffResult,
  DiffRootsOptions,
  DiffRootsResult,
  DiffValue,
  ItemDiff,
  ResourceDiff,
};

/** What to compare with. Give one of the two. */
export type DiffOptions = CompareOptions &
  (
    | {
        /** A git ref. The earlier revision is its merge base with HEAD. */
        readonly since: string;
        readonly against?: undefined;
      }
    | {
        /** The configuration that counts as the earlier one. */
        readonly against: Config;
        readonly since?: undefined;
      }
  );

const { showSensitive, providers, plugins, pluginDirectories, configurePlugins, allowFetch, parallelism, signal } =
  planShapes;
const forAnyRoot = {
  showSensitive,
  providers,
  plugins,
  pluginDirectories,
  configurePlugins,
  allowFetch,
  parallelism,
  signal,
};
const { mock, state, schemaFile, askProviders } = planShapes;
const diffShapes: Shapes<DiffOptions> = {
  ...forAnyRoot,
  mock,
  state,
  schemaFile,
  askProviders,
  since: text,
  against: record,
};

/** What differs between two revisions of a configuration, once both are evaluated. It needs no state. */
export async function diff(config: Config, options: DiffOptions): Promise<DiffResult> {
  const model = modelOf(config);
  checkOptions("diff()", options, diffShapes);
  const { since, against, ...comparing } = options as CompareOptions & { since?: string; against?: Config };
  const { diffAgainst, diffSince } = await import("@tfwalk/repository/diff/diff");
  if (since !== undefined && against === undefined)
    return cloneable(await fetchingLike(model, () => diffSince(model, since, comparing)));
  if (against !== undefined && since === undefined)
    return cloneable(await fetchingLike(model, () => diffAgainst(model, modelOf(against), comparing)));
  throw new TypeError("Expected either since, a git ref, or against, another configuration.");
}

/** As `diff`, for every deployment under a folder that a change reaches. */
export async function diffRoots(directory: string, options: DiffRootsOptions & FetchOptions): Promise<DiffRootsResult> {
  checkArgument("The folder of diffRoots()", directory, text);
  checkOptions("diffRoots()", options, {
    ...forAnyRoot,
    ...settingShapes,
    ...fetchShapes,
    since: text,
    threads: number,
  });
  checkArgument("The option since of diffRoots()", options.since, text);
  const recursive = await import("@tfwalk/repository/diff/recursive");
  return cloneable(await fetchingForRoots(options, (settings) => recursive.diffRoots(directory, settings)));
}

import { hasErrors, isError, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { traceRepository } from "../affected/recursive";
import { DEPLOYMENT_FILE } from "../checkout/checkout";
import type { Opened } from "../deployments/deployment";
import { FOR_ANY_JOB, openDeployment } from "../deployments/open";
import type { RepositoryOptions } from "../inspection/repository";
import type { CompareOptions } from "./compare";
import { submoduleGaps } from "./diff";
import { withGaps, type DiffResult } from "./result";
import { VariableRuns } from "./variable-runs";

export type DiffRootsOptions = RepositoryOptions &
  Omit<CompareOptions, "state" | "askProviders" | "mock" | "schemaFile"> & { readonly since: string };

export interface DeploymentDiff extends DiffResult {
  readonly name: string;
  /** The folder of its root module, which the file names in it are relative to. It is relative to the one searched. */
  readonly directory: string;
  /** The variable file that it was compared with, where nothing says which files it is given. */
  readonly variableFile: string | undefined;
}

export interface DiffRootsResult {
  readonly changed: boolean;
  /** One for each affected deployment, and for each changed variable file that an undeclared one may be given. */
  readonly deployments: readonly DeploymentDiff[];
  /** Those of the repository as a whole. Each deployment has its own. */
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}

/** Compares every deployment under a folder that a change reaches. */
export async function diffRoots(name: string, options: DiffRootsOptions): Promise<DiffRootsResult> {
  const { since, threads, variables, inputs = [], env, workspace, confine, limits, ...comparing } = options;
  const { result, survey, origins } = await traceRepository(name, {
    since,
    threads,
    variables,
    inputs,
    env,
    workspace,
    confine,
    limits,
  });
  const deployments: DeploymentDiff[] = [];
  const earlier = survey?.earlier;
  if (survey === undefined || earlier === undefined)
    return { changed: true, deployments, diagnostics: result.diagnostics, gaps: result.gaps };
  const { checkout } = survey;
  for (const [id, all] of origins) {
    const opened = openDeployment(checkout, id, FOR_ANY_JOB);
    const directory = checkout.nameOf(opened.config.directory);
    const diffs = await diffEachWay(opened, new VariableRuns(opened, earlier, survey.sources, all, comparing));
    const unseen = submoduleGaps(all, survey);
    for (const [variableFile, found] of diffs)
      deployments.push({ name: id.name, directory, variableFile, ...withGaps(found, unseen) });
  }
  const gaps = result.gaps.filter(
    ({ kind }) => kind === "untraced-file" || kind === "outside-repository" || kind === "terragrunt-stack",
  );
  const changed =
    deployments.some((each) => each.changed) ||
    gaps.length + result.removed.length + result.removedDeployments.length > 0 ||
    hasErrors(result.diagnostics);
  return {
    changed,
    deployments,
    diagnostics: result.diagnostics.filter(({ code }) => code !== "root-module-does-not-load"),
    gaps,
  };
}

/** By variable file: the run with each changed one, or else with none, and then any other that shows more. */
async function diffEachWay(
  { checkout, failure }: Opened,
  runs: VariableRuns,
): Promise<Map<string | undefined, DiffResult>> {
  const diffs = new Map<string | undefined, DiffResult>();
  const add = (path: string, found: DiffResult): void => {
    const name = checkout.nameOf(path);
    diffs.set(name, failure ? found : asGuess(found, name));
  };
  for (const path of runs.changedFiles) add(path, await runs.withChangedFile(path));
  const plain = await (diffs.size === 0 ? runs.withNoFile() : runs.withNoFileIfMore([...diffs.values()]));
  if (plain !== undefined) diffs.set(undefined, plain);
  const { results, gaps } = await runs.withOtherFiles([...diffs.values()], plain !== undefined);
  for (const [path, found] of results) add(path, found);
  const [first] = diffs;
  return first === undefined ? diffs : diffs.set(first[0], withGaps(first[1], gaps));
}

/** Nothing says that the root module is given this file, or only this one, so failing with it is no error of its own. */
function asGuess(result: DiffResult, subject: string): DiffResult {
  const failure = result.diagnostics.find(isError);
  if (failure === undefined) return result;
  const detail = `With this file alone, the root module does not plan (${failure.summary}). Say in ${DEPLOYMENT_FILE} which files it is given.`;
  return { ...result, diagnostics: [], gaps: [...result.gaps, { kind: "guessed-variable-file", subject, detail }] };
}

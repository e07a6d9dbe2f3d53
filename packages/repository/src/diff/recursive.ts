import { dirname, resolve } from "node:path";
import { hasErrors, isError, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { traceRepository } from "../affected/recursive";
import { DEPLOYMENT_FILE } from "../checkout/checkout";
import { isDefinite } from "../deployments/deployment";
import { FOR_ANY_JOB, openDeployment } from "../deployments/open";
import { isAutomaticVariableFile, isVariableFile, realPathOf } from "../files/paths";
import type { RepositoryOptions } from "../inspection/repository";
import type { Origin } from "../pieces/cause";
import type { CompareOptions } from "./compare";
import { diffReached, diffWithOtherFiles, submoduleGaps, withFile } from "./diff";
import type { DiffResult } from "./result";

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
    const loaded = new Set(
      opened.config.inputs.filenames.map((file) => realPathOf(checkout.files, resolve(opened.config.directory, file))),
    );
    const isStray = ({ cause: { file = "" }, isAssignment }: Origin): boolean =>
      !isDefinite(opened) &&
      (isVariableFile(file) || isAssignment === true) &&
      !(isAutomaticVariableFile(file) && dirname(resolve(checkout.directory, file)) === opened.config.directory) &&
      !loaded.has(resolve(checkout.directory, file));
    const strays = [...new Set(all.filter(isStray).map(({ cause }) => cause.file))];
    const directory = checkout.nameOf(opened.config.directory);
    const diffs: DeploymentDiff[] = [];
    for (const variableFile of strays.length > 0 ? strays : [undefined]) {
      const own = all.filter((origin) => !isStray(origin) || origin.cause.file === variableFile);
      const path = resolve(checkout.directory, variableFile ?? "");
      const after = variableFile === undefined ? opened : openDeployment(withFile(checkout, path), id, FOR_ANY_JOB);
      const found = await diffReached(after, withFile(earlier, path), own, comparing);
      diffs.push({
        name: id.name,
        directory,
        variableFile,
        ...(variableFile === undefined || opened.failure ? found : asGuess(found, variableFile)),
      });
    }
    const shared = all.filter((origin) => !isStray(origin));
    const first = diffs.find(({ changed }) => changed) ?? diffs[0];
    for (const [path, found] of first ? await diffWithOtherFiles(opened, survey, shared, first, comparing) : []) {
      const variableFile = checkout.nameOf(path);
      if (strays.includes(variableFile)) continue;
      diffs.push({ name: id.name, directory, variableFile, ...asGuess(found, variableFile) });
    }
    const unseen = submoduleGaps(all, survey);
    for (const each of diffs)
      deployments.push(unseen.length === 0 ? each : { ...each, changed: true, gaps: [...each.gaps, ...unseen] });
  }
  const gaps = result.gaps.filter(
    ({ kind }) => kind === "untraced-file" || kind === "outside-repository" || kind === "terragrunt-stack",
  );
  const changed =
    deployments.some((each) => each.changed) ||
    gaps.length + result.removed.length > 0 ||
    result.diagnostics.some(({ code }) => code === "deployment-removed") ||
    hasErrors(result.diagnostics);
  return {
    changed,
    deployments,
    diagnostics: result.diagnostics.filter(({ code }) => code !== "root-module-does-not-load"),
    gaps,
  };
}

/** Nothing says that the root module is given this file, or only this one, so failing with it is no error of its own. */
function asGuess(result: DiffResult, subject: string): DiffResult {
  const failure = result.diagnostics.find(isError);
  if (failure === undefined) return result;
  const detail = `With this file alone, the root module does not plan (${failure.summary}). Say in ${DEPLOYMENT_FILE} which files it is given.`;
  return { ...result, diagnostics: [], gaps: [...result.gaps, { kind: "guessed-variable-file", subject, detail }] };
}

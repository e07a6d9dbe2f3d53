import { resolve } from "node:path";
import type { Config } from "@tfwalk/core/config/model";
import { filenameOf } from "@tfwalk/core/files/source";
import { hasErrors, isError, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { originsIn } from "../affected/single";
import { loadedVariableFiles } from "../checkout/variable-files";
import type { Opened } from "../deployments/deployment";
import { deploymentOf } from "../deployments/loaded";
import { FOR_ANY_JOB, openDeployment } from "../deployments/open";
import { isVariableFile } from "../files/paths";
import { changesSince } from "../git/since";
import type { Origin } from "../pieces/cause";
import { startSurvey, type Survey } from "../tracing/survey";
import { compareDeployments, type CompareOptions } from "./compare";
import { diffReached } from "./reached";
import { NO_DIFFERENCES, withGaps, type DiffResult } from "./result";
import { VariableRuns } from "./variable-runs";

/** Compares a configuration with what it was at the merge base of `since` and HEAD. */
export async function diffSince(config: Config, since: string, options: CompareOptions): Promise<DiffResult> {
  const { id, checkout: working, isPlain } = deploymentOf(config);
  if (isPlain && hasErrors(config.diagnostics)) return failed(config.diagnostics.filter(isError));
  const { listing, diagnostics } = changesSince(since, working.directory);
  if (listing === undefined) return failed(diagnostics);
  const survey = startSurvey(working, listing, false);
  const after =
    isPlain && survey.checkout === working
      ? { id, checkout: working, config, failure: undefined }
      : openDeployment(survey.checkout, id, FOR_ANY_JOB);
  const searchesTexts = survey.searchesTexts && !(isPlain && changesOnlyInputs(after, survey));
  const found = await originsIn(after, { ...survey, searchesTexts }, listing, true);
  const earlier = survey.earlier ?? working;
  const result = await diffReached(after, earlier, found.origins, options);
  const runs = new VariableRuns(after, earlier, survey.sources, found.origins, options);
  const others = await runs.withOtherFiles([result], true);
  const gaps = [
    ...found.gaps.filter(({ kind }) => kind === "outside-repository"),
    ...submoduleGaps(found.origins, survey),
    ...others.gaps,
  ];
  for (const path of others.results.keys()) {
    const detail = `This file may serve this root module and was not given. With it, ${result.changed ? "more" : "the two revisions"} may differ.`;
    gaps.push({ kind: "unused-variable-file", subject: filenameOf(after.config.directory, path), detail });
  }
  return withGaps({ ...result, diagnostics: [...found.diagnostics, ...result.diagnostics] }, gaps);
}

/** Compares a configuration with another, which counts as the earlier one. */
export function diffAgainst(config: Config, other: Config, options: CompareOptions): Promise<DiffResult> {
  const [before, after] = [other, config].map((side): Opened => {
    const { id, checkout, isPlain } = deploymentOf(side);
    return isPlain
      ? { id, checkout, config: side, failure: side.diagnostics.find(isError) }
      : openDeployment(checkout, id, FOR_ANY_JOB);
  }) as [Opened, Opened];
  if (before.failure !== undefined) return Promise.resolve(failed(before.config.diagnostics.filter(isError)));
  return compareDeployments(before, after, undefined, options);
}

/** A loaded variable file is compared by its values, so it matters as data only where something spells its name. */
function changesOnlyInputs({ config, checkout }: Opened, { data }: Survey): boolean {
  const loaded = loadedVariableFiles(config);
  return (
    data.every(({ path }) => isVariableFile(path) && loaded.includes(path)) &&
    !loaded.some((path) => checkout.mentions(path, /\.tfvars/)) &&
    ![...config.modules.values()].some(({ module }) =>
      module.files.some(({ range }) => range.source.text.includes(".tfvars")),
    )
  );
}

/** A gap for each changed submodule that reaches a deployment, and that one side has no files of. */
export function submoduleGaps(origins: readonly Origin[], { checkout, changes }: Survey): Gap[] {
  return [...new Set(origins.flatMap(({ cause }) => cause.file ?? []))].flatMap((subject) => {
    const { isAbsentSubmodule, lacksEarlier } = changes.at(resolve(checkout.directory, subject)) ?? {};
    if (isAbsentSubmodule !== true && lacksEarlier !== true) return [];
    const why = isAbsentSubmodule === true ? "is not checked out" : "this clone lacks its earlier commit";
    return { kind: "absent-submodule", subject, detail: `This submodule changed and ${why}, so it is not compared.` };
  });
}

function failed(diagnostics: readonly Diagnostic[]): DiffResult {
  return { ...NO_DIFFERENCES, changed: true, diagnostics, gaps: [] };
}

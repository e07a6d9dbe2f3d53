import { basename, dirname } from "node:path";
import { isConfigurationFile } from "@tfwalk/core/config/filenames";
import { isWithin } from "@tfwalk/core/files/within";
import { hasErrors, warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { compareText } from "@tfwalk/hcl/values/text";
import { DEPLOYMENT_FILE } from "../checkout/checkout";
import { STACK_FILE, UNIT_FILES, type Scan } from "../checkout/scan";
import { findDeployments, usageOf } from "../deployments/candidates";
import { declarationsIn, type Declaration } from "../deployments/declarations";
import { inferredAt, type DeploymentId } from "../deployments/deployment";
import { FOR_ANY_JOB, openDeployment } from "../deployments/open";
import { kindAt, realPathOf } from "../files/paths";
import type { Survey } from "../tracing/survey";

/** A deployment that is gone from the repository. What it deployed is still there. */
export interface RemovedDeployment {
  readonly name: string;
  /** The folder that it had, relative to the one that was searched. */
  readonly directory: string;
}

/** What a change takes away under the folder that was searched. */
export interface Removals {
  /** The names of the folders that lost their last configuration file. */
  readonly folders: readonly string[];
  readonly deployments: readonly RemovedDeployment[];
  /** The paths of the files that described the removed declarations. */
  readonly files: ReadonlySet<string>;
  readonly diagnostics: readonly Diagnostic[];
}

export async function removalsIn(survey: Survey, scan: Scan): Promise<Removals> {
  const { checkout, earlier } = survey;
  const emptied = emptiedFolders(survey, scan);
  const folders = emptied.map((path) => checkout.nameOf(path));
  const declared = droppedDeclarations(survey);
  const gone = [...declared.map(({ name, root }) => ({ name, path: root })), ...(await inferredAmong(emptied, survey))];
  const past = earlier && declared.length > 0 ? declarationsIn(earlier) : undefined;
  return {
    folders,
    deployments: gone
      .map(({ name, path }) => ({ name, directory: checkout.nameOf(path) }))
      .sort((left, right) => compareText(left.name, right.name)),
    files: new Set([
      ...(past === undefined ? [] : [past.path, ...past.read]),
      ...declared.flatMap(({ variableFiles, backendFiles }) => [...variableFiles, ...backendFiles]),
    ]),
    diagnostics: [...folders.map(moduleRemoved), ...declared.map(deploymentRemoved)],
  };
}

/** The folders that lost their last configuration file, or the file that made them a unit or a stack. */
function emptiedFolders({ checkout, earlier, changes }: Survey, { modules, units, stacks }: Scan): string[] {
  const isGone = (path: string): boolean =>
    kindAt(checkout.files, path) === undefined && (earlier === undefined || kindAt(earlier.files, path) !== undefined);
  const configures = (path: string): boolean =>
    isConfigurationFile(path) || UNIT_FILES.includes(basename(path)) || basename(path) === STACK_FILE;
  const deleted = changes.inside(checkout.directory).filter(({ path }) => configures(path) && isGone(path));
  const remaining = new Set([...modules.keys(), ...units, ...stacks].map((path) => realPathOf(checkout.files, path)));
  const folders = [...new Set(deleted.map(({ path }) => dirname(path)))];
  return folders.filter((path) => !remaining.has(path) && !declarationsIn(checkout).ignores(path));
}

function droppedDeclarations({ checkout, earlier }: Survey): Declaration[] {
  const { byName, diagnostics } = declarationsIn(checkout);
  const before = earlier === undefined || hasErrors(diagnostics) ? [] : [...declarationsIn(earlier).byName.values()];
  return before.filter(({ name, root }) => !byName.has(name) && isWithin(checkout.directory, root));
}

/** The inferred deployments that these folders held. Only the earlier revision can tell a root from a called module. */
async function inferredAmong(folders: readonly string[], { checkout, earlier }: Survey): Promise<DeploymentId[]> {
  if (earlier === undefined || folders.length === 0) return folders.map((path) => inferredAt(checkout, path));
  const { found } = await findDeployments(earlier, checkout.directory, undefined, (ids) =>
    Promise.resolve(ids.map((id) => usageOf(openDeployment(earlier, id, FOR_ANY_JOB)))),
  );
  const paths = new Set(folders);
  return found.map(({ id }) => id).filter(({ path, isDeclared }) => !isDeclared && paths.has(path));
}

function moduleRemoved(directory: string): Diagnostic {
  const detail = `${directory} no longer holds any configuration. If it was a root module, what it deployed is still there.`;
  return warning("Module removed", detail);
}

function deploymentRemoved({ name }: Declaration): Diagnostic {
  return warning(
    "Deployment removed",
    `${DEPLOYMENT_FILE} no longer declares ${name}. What it deployed is still there.`,
  );
}

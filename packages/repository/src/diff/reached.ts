import { hasErrors } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Checkout } from "../checkout/checkout";
import { declarationsIn } from "../deployments/declarations";
import type { DeploymentId, Opened } from "../deployments/deployment";
import { FOR_ANY_JOB, openDeployment } from "../deployments/open";
import { kindAt } from "../files/paths";
import type { Origin } from "../pieces/cause";
import { walkForComparing } from "../symbolic/side";
import { compareDeployments, type CompareOptions } from "./compare";
import { NO_DIFFERENCES, type DiffResult } from "./result";

/** Compares a deployment with its earlier revision, unless no change enters it. */
export async function diffReached(
  after: Opened,
  earlier: Checkout,
  origins: readonly Origin[],
  options: CompareOptions,
): Promise<DiffResult> {
  if (origins.length === 0 && after.failure === undefined)
    return { ...NO_DIFFERENCES, changed: false, diagnostics: [], gaps: [] };
  const { name, isDeclared } = after.id;
  // A declaration may have pointed at another folder.
  const path = isDeclared ? declarationsIn(earlier).byName.get(name)?.root : undefined;
  return compareDeployments(
    openDeployment(earlier, { ...after.id, path: path ?? after.id.path }, FOR_ANY_JOB),
    after,
    origins,
    options,
  );
}

/** The same, where each revision is also given those of some variable files that it has. */
export function diffWithFiles(
  { checkout, id }: Opened,
  earlier: Checkout,
  paths: readonly string[],
  origins: readonly Origin[],
  options: CompareOptions,
): Promise<DiffResult> {
  const after = openDeployment(paths.reduce(withFile, checkout), id, FOR_ANY_JOB);
  // A state belongs to the run that the caller described.
  return diffReached(after, paths.reduce(withFile, earlier), origins, { ...options, state: undefined });
}

/** Whether a root module has no error in one revision, when it is given a variable file. */
export async function plansWithFile(
  side: Checkout,
  id: DeploymentId,
  path: string,
  options: CompareOptions,
): Promise<boolean> {
  const { config, failure } = openDeployment(withFile(side, path), id, FOR_ANY_JOB);
  if (failure !== undefined) return false;
  const stateless = { ...options, state: undefined, askProviders: undefined };
  const { started, diagnostics } = await walkForComparing(config, stateless, () => "", config);
  await started.close();
  return !hasErrors(diagnostics);
}

function withFile(side: Checkout, path: string): Checkout {
  return kindAt(side.files, path) === "file" ? side.withInput(path) : side;
}

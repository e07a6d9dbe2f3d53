import { basename, dirname } from "node:path";
import { isConfigurationFile } from "@tfwalk/core/config/filenames";
import { isWithin } from "@tfwalk/core/files/within";
import type { Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Body } from "@tfwalk/hcl/syntax/ast";
import { DEPLOYMENT_FILE } from "../checkout/checkout";
import { UNIT_FILES } from "../checkout/scan";
import { declarationsIn } from "../deployments/declarations";
import { isVariableFile, LOCK_FILE } from "../files/paths";
import type { Inspection } from "../inspection/inspect";
import { BLOCK_TYPES, unitSchema } from "../terragrunt/schema";
import type { Survey } from "../tracing/survey";
import type { Removals } from "./removals";

/** What became of one changed file. */
export interface ChangedFile {
  /** Relative to the folder that was searched. */
  readonly file: string;
  /**
   * `traced` to a root module, shown to reach none (`unreached`), `removed` with its folder or its deployment,
   * `ignored` by tfwalk.hcl, or `untraced`. An untraced file has a gap, and may affect what is not listed.
   */
  readonly outcome: "traced" | "unreached" | "removed" | "ignored" | "untraced";
  /** Why a file of OpenTofu's or Terragrunt's reaches nothing, or why any file is untraced. */
  readonly detail?: string | undefined;
}

/** The `.hcl` files of tools that have no bearing on a plan. */
const OF_OTHER_TOOLS =
  /(^\.tflint|\.(pkr|pkrvars|nomad|tftest|tofutest|tfmock|sym|policy|vault)|^docker-bake(\.\w+)?|^\.terraform-docs|^sentinel)\.hcl$/;

export function outcomesOf(
  survey: Survey,
  inspections: readonly Inspection[],
  removals: Removals,
): { files: ChangedFile[]; gaps: Gap[] } {
  const reached = new Set(inspections.flatMap(({ tracing }) => tracing?.reached ?? []));
  const compared = new Set(inspections.flatMap(({ tracing }) => tracing?.compared ?? []));
  const hasUnits = inspections.some(({ deployment }) => deployment.terragrunt);
  const { checkout } = survey;
  const files = survey.changes.all.map((change): ChangedFile => {
    const { path } = change;
    const file = checkout.nameOf(path);
    const isIgnored = declarationsIn(checkout).ignores(path);
    const isInside = isWithin(checkout.directory, path);
    if (change.isAbsentSubmodule === true && !isIgnored && (isInside || reached.has(path))) {
      return {
        file,
        outcome: "untraced",
        detail: "This submodule changed and is not checked out, so any root module in it is not seen.",
      };
    }
    if (reached.has(path)) return { file, outcome: "traced" };
    if (isIgnored) return { file, outcome: "ignored" };
    if (removals.files.has(path) || removals.folders.includes(checkout.nameOf(dirname(path))))
      return { file, outcome: "removed" };
    if (compared.has(path))
      return { file, outcome: "unreached", detail: "Nothing that a root module takes from it differs." };
    const isUnexplained = isInside && /\.(hcl|tfbackend)$/.test(path) && !isExplained(survey, path, hasUnits);
    if (!isUnexplained) return { file, outcome: "unreached", detail: whyUnreached(path) };
    const detail = `Nothing is known to read this file, but a tool around OpenTofu may. If none does, add it to ignore in ${DEPLOYMENT_FILE}.`;
    return { file, outcome: "untraced", detail };
  });
  const untraced = files.filter(({ outcome }) => outcome === "untraced");
  return { files, gaps: untraced.map(({ file, detail = "" }) => ({ kind: "untraced-file", subject: file, detail })) };
}

/** Whether it is plain what kind of file this is, so that being read by nothing shows that it reaches nothing. */
function isExplained({ checkout, earlier }: Survey, path: string, hasUnits: boolean): boolean {
  const name = basename(path);
  if (name === LOCK_FILE || name === DEPLOYMENT_FILE || UNIT_FILES.includes(name) || OF_OTHER_TOOLS.test(name))
    return true;
  const bodies = [checkout, earlier].flatMap((side) => side?.parse(path, unitSchema).body ?? []);
  const isOfTerragrunt = ({ blocks, attributes }: Body): boolean =>
    blocks.every(({ type }) => BLOCK_TYPES.includes(type)) &&
    (blocks.length > 0 || attributes.some((each) => each.name === "inputs"));
  return hasUnits && bodies.length > 0 && bodies.every(isOfTerragrunt);
}

function whyUnreached(path: string): string | undefined {
  if (isConfigurationFile(path)) return "No root module loads it.";
  if (isVariableFile(path)) return "No root module that it may serve declares a variable that changed in it.";
  if (basename(path) === LOCK_FILE) return "Its folder is not a root module.";
  return path.endsWith(".hcl") ? "No root module reads it." : undefined;
}

import { basename, dirname, resolve } from "node:path";
import { literalsSchema } from "@tfwalk/core/config/blocks/schema";
import { isDefinite } from "../deployments/deployment";
import type { Folder } from "../deployments/folders";
import { isAutomaticVariableFile, isVariableFile, LOCK_FILE } from "../files/paths";
import { missingSettings } from "../links/addresses";
import { addressTarget } from "../pieces/cause";
import type { Edit } from "../pieces/edits";
import { compareFile } from "./compare";
import { traceComparison } from "./edits";
import type { Ledger } from "./ledger";
import type { Readers } from "./readers";
import type { Survey } from "./survey";

/** `-backend-config` takes a file of any name. */
const BACKEND_FILE = /\.(tfbackend|hcl|tfvars|conf|config|cfg|ini|properties)$|backend[^/]*(\/[^/]*)?$/;

/** Adds the changes to the variable files that a deployment loads, or that it may be given. */
export function traceVariableFiles(ledger: Ledger, readers: Readers, root: Folder): void {
  const { opened, survey } = ledger;
  const { config, terragrunt, declaration } = opened;
  const { directory, inputs } = config;
  const { variables } = config.root.module;
  const isDeclared = ({ name }: Edit): boolean => variables.has(name.slice("var.".length));
  const automatic = survey.changes
    .inside(directory)
    .filter(({ path }) => dirname(path) === directory && isAutomaticVariableFile(path));
  const own = new Set([
    ...inputs.filenames.map((name) => resolve(directory, name)),
    ...automatic.map(({ path }) => path),
    ...(terragrunt?.extra.files ?? []),
    ...(terragrunt?.extra.absentFiles ?? []),
    ...(declaration?.variableFiles ?? []),
  ]);
  for (const path of own) {
    const comparison = compareFile(ledger, path);
    const [change] = comparison.changes;
    if (change === undefined || ledger.claimed.has(change)) continue;
    // One file often serves many root modules, each of which takes only some of its values.
    const edits = opened.isOpaque === true ? comparison.edits : comparison.edits.filter(isDeclared);
    traceComparison(ledger, readers, { ...comparison, edits }, root);
    if (survey.earlier !== undefined) continue;
    const cause = {
      kind: "unknown",
      file: ledger.nameOf(change),
      detail: "A changed variable file may once have set any variable.",
    };
    ledger.add(
      cause,
      [...variables.keys()].map((name) => addressTarget(`var.${name}`)),
      [change],
    );
  }
  if (isDefinite(opened)) return;

  // Most JSON is something else, so it counts only if it holds nothing but this root module's variables.
  const holdsVariables = (path: string): boolean => {
    const names = path.endsWith(".json") && variables.size > 0 ? namesSetIn(survey, path) : [];
    return names.length > 0 && names.every((name) => variables.has(name));
  };
  for (const change of survey.data.filter(({ path }) => maySetVariables(path) || holdsVariables(path))) {
    const { path } = change;
    if (ledger.claimed.has(change) || !survey.sources.mayServe(path, directory)) continue;
    const comparison = compareFile(ledger, path);
    const isOwn = survey.sources.ownerOf(path) === directory;
    // In the root's own folder, a file that sets anything else has some use that is not known.
    if (isOwn && !comparison.edits.every(isDeclared)) continue;
    const isUnset = ({ name }: Edit): boolean => {
      const variable = variables.get(name.slice("var.".length));
      return variable !== undefined && variable.default === undefined && !inputs.has(variable.name);
    };
    const declared = comparison.edits.filter(isDeclared);
    const edits =
      declared.length > 0 && !isOwn && survey.sources.isSpokenFor(path) ? declared.filter(isUnset) : declared;
    const incomparable = isVariableFile(path) && variables.size > 0 ? comparison.incomparable : [];
    const { length } = ledger.origins;
    if (isVariableFile(path) || edits.length > 0)
      traceComparison(ledger, readers, { ...comparison, edits, incomparable }, root);
    ledger.origins.push(...ledger.origins.splice(length).map((origin) => ({ ...origin, isAssignment: true })));
    // With no earlier version, a value that was taken out of the file cannot be seen.
    if (survey.earlier === undefined && edits.length === 0 && isOwn) ledger.claimed.delete(change);
  }
}

/** Adds the changed files that may complete a partial `backend` block at `init`. */
export function traceBackendFiles(ledger: Ledger): void {
  const { opened, survey } = ledger;
  const { config, declaration } = opened;
  for (const change of (declaration?.backendFiles ?? []).flatMap((path) => ledger.changeTo(path) ?? [])) {
    ledger.claim([change]);
    ledger.addWhole("read", change, (file) => `${file} configures the backend.`, declaration?.range);
  }
  const block = config.root.module.backend;
  if (block?.type !== "backend" || isDefinite(opened)) return;
  const written = new Set(block.body.attributes.map(({ name }) => name));
  const missing = missingSettings(block.labels[0] ?? "", (name) => (written.has(name) ? [""] : []));
  if (missing.length === 0) return;
  for (const change of survey.data) {
    const { path } = change;
    if (!BACKEND_FILE.test(path) || isTerragruntFile(path) || basename(path) === LOCK_FILE) continue;
    if (!survey.sources.mayServe(path, config.directory) || survey.sources.isSpokenFor(path)) continue;
    const names = namesSetIn(survey, path);
    const isForBackend = missing.some((name) => names.includes(name) && !config.root.module.variables.has(name));
    if (!isForBackend && !path.endsWith(".tfbackend")) continue;
    const range = opened.checkout.renamed(block.range, config.directory);
    ledger.addWhole("may-read", change, (file) => `${file} may complete this backend block.`, range, true);
  }
}

/** In either revision. */
function namesSetIn({ checkout, earlier }: Survey, path: string): string[] {
  return [checkout, earlier]
    .flatMap((side) => side?.parse(path, literalsSchema).body?.attributes ?? [])
    .map(({ name }) => name);
}

/** `-var-file` takes a file of any name, and `.hcl` is the usual other one. */
function maySetVariables(path: string): boolean {
  return isVariableFile(path) || (/(^|\/)[^./]+\.hcl$/.test(path) && !isTerragruntFile(path));
}

export function isTerragruntFile(path: string): boolean {
  return /^terragrunt(\.\w+)?\.hcl(\.json)?$/.test(basename(path));
}

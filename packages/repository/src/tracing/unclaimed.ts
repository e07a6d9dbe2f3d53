import { basename, dirname, join } from "node:path";
import { isConfigurationFile } from "@tfwalk/core/config/filenames";
import { isWithin } from "@tfwalk/core/files/within";
import { isDefinite } from "../deployments/deployment";
import { describe, wholeOf, type Folder } from "../deployments/folders";
import { attempt, isAutomaticVariableFile, isVariableFile, LOCK_FILE, realPathOf } from "../files/paths";
import type { Change } from "../git/changes";
import { addressTarget } from "../pieces/cause";
import type { Ledger } from "./ledger";
import { changesBehindLinks } from "./links";
import { isData } from "./survey";
import { isTerragruntFile } from "./variable-files";

/** Adds each other changed file in a module's folder, for the whole module. Something that tfwalk cannot see may read it. */
export function traceUnclaimed(ledger: Ledger, folder: Folder): void {
  const { changes, checkout } = ledger.survey;
  const links = [...(attempt(() => checkout.files.entries(folder.path)) ?? [])].filter(([, kind]) => kind === "link");
  const elsewhere = links
    .map(([name]) => realPathOf(checkout.files, join(folder.path, name)))
    .filter((real) => !isWithin(folder.path, real));
  const around = [folder.path, ...elsewhere].flatMap((path) => [...changes.covering(path), ...changes.inside(path)]);
  // A link to a configuration file is the loader's, wherever it lies.
  const linked = ledger.survey.data.length === 0 ? [] : changesBehindLinks(ledger.survey, folder.path).filter(isData);
  for (const change of new Set([...around, ...linked])) {
    if (ledger.claimed.has(change) || isAnothers(ledger, change, folder.path) || ledger.isIgnored(change)) continue;
    const file = ledger.nameOf(change);
    const detail = `No block is known to use ${file}, so it counts for all of ${describe(folder)}.`;
    ledger.add({ kind: "unclaimed", file, detail }, wholeOf(folder), [change]);
    if (!isWithin(change.path, folder.path)) ledger.claim([change]);
  }
}

/** Adds a change to the file from which a version manager takes the version of OpenTofu, Terraform or Terragrunt. */
export function traceToolVersions(ledger: Ledger): void {
  const { opened, survey } = ledger;
  for (const change of survey.data) {
    const [name, folder] = [basename(change.path), dirname(change.path)];
    const tool = /^\.(terraform|opentofu|terragrunt)-version$/.exec(name)?.[1];
    if (tool === undefined || (tool === "terragrunt" && !opened.terragrunt) || ledger.isIgnored(change)) continue;
    const nearest = survey.checkout.nearestHolding(opened.id.path, [name]) ?? folder;
    if (!isWithin(folder, opened.id.path) || !isWithin(nearest, folder)) continue;
    ledger.claim([change]);
    const file = ledger.nameOf(change);
    const cause = { kind: "may-read", file, detail: `${file} may choose the version that plans this.` };
    ledger.add(cause, [addressTarget("")], [change], true);
  }
}

/** A file that OpenTofu or Terragrunt would read for some other deployment, but not for this one. */
function isAnothers({ opened, survey }: Ledger, { path }: Change, folder: string): boolean {
  const isInUnit = opened.terragrunt?.unit.directory === dirname(path);
  if (isConfigurationFile(path)) return survey.isRecursive && !isInUnit;
  if (isVariableFile(path) && isDefinite(opened)) return !(isInUnit && isAutomaticVariableFile(path));
  if (path.endsWith(".tfbackend"))
    return opened.declaration !== undefined && opened.declaration.backendFiles.length > 0;
  const isOfRoot = isVariableFile(path) || isTerragruntFile(path) || basename(path) === LOCK_FILE;
  if (!isOfRoot || !survey.isRecursive) return false;
  return folder !== opened.id.path || (survey.sources.ownerOf(path) ?? folder) !== folder;
}

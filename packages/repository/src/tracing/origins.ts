import { join } from "node:path";
import { isWithin } from "@tfwalk/core/files/within";
import type { Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Opened } from "../deployments/deployment";
import { foldersOf, type Folder } from "../deployments/folders";
import type { Scenarios } from "../evaluation/scenarios";
import { LOCK_FILE } from "../files/paths";
import type { Change } from "../git/changes";
import { unknownOrigin, type Origin } from "../pieces/cause";
import { compareFile, compareFolder } from "./compare";
import { traceComparison } from "./edits";
import { traceFileUses, traceLibraries, traceNamedInValues } from "./file-uses";
import { Ledger } from "./ledger";
import { traceOtherSources } from "./module-sources";
import { Readers } from "./readers";
import { traceDeclaration, traceUnit } from "./settings";
import type { Survey } from "./survey";
import { traceToolVersions, traceUnclaimed } from "./unclaimed";
import { traceBackendFiles, traceVariableFiles } from "./variable-files";

/** Where changes enter one deployment. It is plain data but for its ranges. */
export interface Tracing {
  readonly origins: readonly Origin[];
  readonly gaps: readonly Gap[];
  /** The paths of the changes behind the origins, and of those that were looked into. */
  readonly reached: readonly string[];
  readonly compared: readonly string[];
}

/** Finds where changes enter a deployment. It needs no graph, so asking about many root modules is cheap. */
export function findOrigins(opened: Opened, survey: Survey, scenarios: Scenarios): Tracing {
  const ledger = new Ledger(opened, survey);
  const folders = opened.isOpaque === true ? [] : foldersOf(opened.config);
  if (survey.changes.all.length > 0) traceChanges(ledger, folders, scenarios);
  const paths = (changes: Iterable<Change>): string[] => Array.from(changes, ({ path }) => path);
  return {
    origins: ledger.origins,
    gaps: [...folders.flatMap((folder) => unwatched(folder, opened, survey)), ...ledger.gaps],
    reached: paths(ledger.reached),
    compared: paths(ledger.claimed),
  };
}

function traceChanges(ledger: Ledger, folders: readonly Folder[], scenarios: Scenarios): void {
  const { opened, survey } = ledger;
  const { config, failure, terragrunt } = opened;
  const readers = new Readers(config, survey, scenarios);
  const root = { path: config.directory, trees: [config.root] };
  if (failure !== undefined) {
    const { cause, targets } = unknownOrigin(
      `The configuration does not load (${failure.summary}), so it may use any file.`,
    );
    ledger.add(cause, targets, []);
  }
  for (const folder of folders) traceComparison(ledger, readers, compareFolder(ledger, folder.path), folder);
  traceDeclaration(ledger);
  traceVariableFiles(ledger, readers, root);
  traceComparison(ledger, readers, compareFile(ledger, join(config.directory, LOCK_FILE)), root);
  traceBackendFiles(ledger);
  for (const folder of folders) traceFileUses(ledger, readers, folder);
  traceNamedInValues(ledger, readers);
  for (const folder of folders) traceLibraries(ledger, folder);
  traceOtherSources(ledger, scenarios);
  traceToolVersions(ledger);
  if (terragrunt !== undefined) traceUnit(ledger, readers.matcher, terragrunt.unit);
  const ofUnit = terragrunt === undefined ? [] : [{ ...root, path: terragrunt.unit.directory }];
  // Deepest first, so that a file counts for the nearest module around it.
  for (const folder of [...folders, ...ofUnit].sort((left, right) => right.path.length - left.path.length)) {
    traceUnclaimed(ledger, folder);
  }
  // What a unit's own files leave unknown matters only once there is something that they might read.
  const unknowns = terragrunt?.unit.reading.gaps ?? [];
  if (survey.data.length > 0) ledger.gaps.push(...unknowns.filter(({ kind }) => kind !== "generated-file"));
}

function unwatched({ path, trees }: Folder, { config }: Opened, { checkout, earlier }: Survey): Gap[] {
  const repository = earlier?.revision?.repository;
  if (repository === undefined || isWithin(repository, path) || isWithin(config.dataDirectory, path)) return [];
  const detail = `${checkout.nameOf(path)} is outside the git repository, so a change there is not seen.`;
  return [{ kind: "outside-repository", subject: trees[0]?.path ?? "", detail }];
}

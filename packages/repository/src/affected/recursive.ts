import { dirname } from "node:path";
import { error, isError, warning, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { formatPlace } from "@tfwalk/hcl/diagnostics/range";
import { compareText } from "@tfwalk/hcl/values/text";
import { isConfigurationFile } from "@tfwalk/core/config/filenames";
import { loadConfig, type LoadOptions } from "@tfwalk/core/config/load";
import type { Config } from "@tfwalk/core/config/model";
import { ParseCache } from "@tfwalk/core/config/parse-cache";
import { folderOnDisk } from "@tfwalk/core/config/root-folder";
import { resolveLimits } from "@tfwalk/core/limits";
import { unknownOrigin, type Cause } from "./cause";
import { foldersOf } from "./folders";
import { findOrigins } from "./origins";
import { PieceReader } from "./piece-reader";
import { findCandidates, type Candidate } from "./roots";
import { SharedSyntax } from "./shared-syntax";
import { startSurvey, UNLISTED, type ChangeOptions, type Survey } from "./survey";

export type AffectedRootsOptions = ChangeOptions & Omit<LoadOptions, "directory" | "files">;

export interface AffectedRoot {
  /** Relative to the folder that was searched, as the file names in its causes are. */
  readonly directory: string;
  readonly causes: readonly Cause[];
}

export interface AffectedRootsResult {
  /** Sorted. Where the changes could not be listed, every root module is here. */
  readonly roots: readonly AffectedRoot[];
  /** The folders that lost their last configuration file. */
  readonly removed: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}

interface Examined extends AffectedRoot, Pick<AffectedRootsResult, "diagnostics" | "gaps"> {
  readonly candidate: Candidate;
}

/** The root modules under a folder that a change reaches: those that no other calls, and those that keep a state. */
export async function affectedRoots(directory: string, options: AffectedRootsOptions): Promise<AffectedRootsResult> {
  const { files, since, ...loading } = options;
  const top = folderOnDisk(directory, loading.confine);
  const { limits, diagnostics: limitFaults } = resolveLimits(loading.limits);
  const failure = top.failure ?? limitFaults[0];
  if (failure !== undefined) return { roots: [], removed: [], diagnostics: [failure], gaps: [] };
  const { survey, diagnostics: ofChanges } = startSurvey({ ...top, limits }, { files, since }, true);
  const reader = survey?.reader ?? new PieceReader({ ...top, limits });
  const { candidates, diagnostics: ofSearch } = findCandidates(top, reader);

  const examined: Examined[] = [];
  const syntax = new ParseCache();
  const called = new Set<string>();
  const isRoot = ({ keepsState, realPath }: Candidate): boolean => keepsState || !called.has(realPath);
  // A folder that is named only by modules that no root reaches, as in a loop of calls, gets its turn last.
  for (const candidate of candidates.toSorted((left, right) => Number(left.isCalled) - Number(right.isCalled))) {
    if (!isRoot(candidate)) continue;
    const config = await loadConfig(
      { ...loading, directory: candidate.path },
      new SharedSyntax(syntax, candidate.realPath),
    );
    for (const { path } of foldersOf(config)) if (path !== config.directory) called.add(path);
    examined.push({ ...examine(config, reader.nameOf(candidate.path), survey), candidate });
  }

  const roots = examined.filter(({ candidate }) => isRoot(candidate));
  roots.sort((left, right) => compareText(left.directory, right.directory));
  const removed = survey === undefined ? [] : emptiedFolders(top.directory, candidates, survey);
  const isEmpty = candidates.length + removed.length === 0;
  return {
    roots: roots.filter(({ causes }) => causes.length > 0).map(({ directory, causes }) => ({ directory, causes })),
    removed,
    diagnostics: [
      ...ofChanges,
      ...ofSearch,
      ...(isEmpty ? [error("No configuration files", `No folder under ${directory} holds a .tf or .tofu file.`)] : []),
      ...roots.flatMap(({ diagnostics }) => diagnostics),
      ...removed.map(removalWarning),
    ],
    gaps: [...new Map(roots.flatMap(({ gaps }) => gaps).map((gap) => [gap.subject + gap.detail, gap])).values()],
  };
}

function examine(config: Config, directory: string, survey: Survey | undefined): Omit<Examined, "candidate"> {
  const { origins, gaps } = survey ? findOrigins(config, survey) : { origins: [unknownOrigin(UNLISTED)], gaps: [] };
  const causes = origins.map(({ cause }) => cause);
  // One broken root module must not stop the others from being deployed, so its own job is left to fail.
  const diagnostics = config.diagnostics
    .filter(isError)
    .slice(0, 1)
    .map(({ summary, detail, range }) => {
      const place = range === undefined ? "" : ` at ${formatPlace(range)}`;
      return warning("Root module does not load", `Any change counts for ${directory}. ${summary}${place}: ${detail}`);
    });
  return { directory, causes, diagnostics, gaps };
}

function emptiedFolders(top: string, candidates: readonly Candidate[], { changes, reader }: Survey): string[] {
  const remaining = new Set(candidates.map(({ realPath }) => realPath));
  const deleted = changes
    .inside(top)
    .filter(({ path, before }) => isConfigurationFile(path) && before !== null && reader.now(path) === undefined);
  const folders = new Set(deleted.map(({ path }) => dirname(path)));
  return [...folders].filter((path) => !remaining.has(path)).map((path) => reader.nameOf(path));
}

function removalWarning(directory: string): Diagnostic {
  const detail = `${directory} no longer holds any configuration. If it was a root module, what it deployed is still there.`;
  return warning("Module removed", detail);
}

import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Config } from "@tfwalk/core/config/model";
import { namedChanges, type ChangeSet } from "./changes";
import { changesSince } from "./git";
import { PieceReader } from "./piece-reader";
import { StrayVariableFiles } from "./stray-variables";

/** What changed. Give one of the two. */
export type ChangeOptions =
  | {
      /** Files that were edited, added or deleted, relative to the working directory. */
      readonly files: readonly string[];
      readonly since?: undefined;
    }
  | {
      /** A git ref. The working tree, untracked files included, is compared with its merge base with HEAD. */
      readonly since: string;
      readonly files?: undefined;
    };

/** What the root modules of one run share. */
export interface Survey {
  readonly changes: ChangeSet;
  readonly reader: PieceReader;
  readonly strays: StrayVariableFiles;
  /** Every folder is being examined, so a configuration file that this root does not load is another's to claim. */
  readonly isRecursive: boolean;
}

export const UNLISTED = "The changes could not be listed, so nothing can be ruled out.";

/** With no survey, there is an error that says why. */
export function startSurvey(
  place: Pick<Config, "files" | "directory" | "limits">,
  { files, since }: Partial<Record<keyof ChangeOptions, unknown>>,
  isRecursive: boolean,
): { survey: Survey | undefined; diagnostics: readonly Diagnostic[] } {
  const [isNamed, isCompared] = [Array.isArray(files) && since === undefined, files === undefined];
  if (!isNamed && !(isCompared && typeof since === "string")) {
    throw new TypeError("Expected either files, a list of paths, or since, a git ref.");
  }
  const { changes, diagnostics } =
    typeof since === "string"
      ? changesSince(since, place.directory, place.files)
      : namedChanges(files as string[], place.files);
  if (changes === undefined) return { survey: undefined, diagnostics };
  const [reader, strays] = [new PieceReader(place), new StrayVariableFiles(changes, place.files)];
  return { survey: { changes, reader, strays, isRecursive }, diagnostics };
}

import type { Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { formatPlace, type Range } from "@tfwalk/hcl/diagnostics/range";
import type { Config } from "@tfwalk/core/config/model";
import { isWithin } from "@tfwalk/core/files/within";
import type { Folder } from "./folders";
import type { Survey } from "./survey";

export function unwatched({ path, trees }: Folder, { dataDirectory }: Config, { changes, reader }: Survey): Gap[] {
  const { repository } = changes;
  if (repository === undefined || isWithin(repository, path) || isWithin(dataDirectory, path)) return [];
  const detail = `${reader.nameOf(path)} is outside the git repository, so a change there is not seen.`;
  return [{ kind: "outside-repository", subject: trees[0]?.path ?? "", detail }];
}

export function unknownPath(range: Range | undefined): Gap[] {
  if (range === undefined) return [];
  const detail = "This call's folder is not known, so a file outside the modules counts only if some string names it.";
  return [{ kind: "unknown-path", subject: formatPlace(range), detail, range }];
}

// Which variable files may be given together, where nothing says so.
import { basename, dirname } from "node:path";
import { isWithin } from "@tfwalk/core/files/within";
import type { VariableFile } from "../deployments/variable-sources";

const SHARED_NAME = /(^|[._-])(common|shared|globals?|defaults?|base|all)[._-]/i;

/** Each pair in which the first may be given before the second, and sets one of `variables` that the second does not. */
export function* layersAmong(
  files: readonly VariableFile[],
  variables: readonly string[],
): Iterable<[VariableFile, VariableFile]> {
  for (const upper of files) {
    const unset = variables.filter((name) => !upper.values.has(name));
    for (const lower of files)
      if (unset.some((name) => lower.values.has(name)) && mayLieUnder(lower, upper)) yield [lower, upper];
  }
}

/** Two files that set the same variable are those of two environments, unless one is plainly the more general. */
function mayLieUnder({ path, values }: VariableFile, upper: VariableFile): boolean {
  const isAbove = dirname(path) !== dirname(upper.path) && isWithin(dirname(path), upper.path);
  return isAbove || SHARED_NAME.test(basename(path)) || ![...values.keys()].some((name) => upper.values.has(name));
}

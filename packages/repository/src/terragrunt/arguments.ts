import { resolve } from "node:path";
import type { FileSystem } from "@tfwalk/hcl/file-system";
import { dynamicType } from "@tfwalk/hcl/values/type";
import { unknownFrom } from "@tfwalk/hcl/values/unknown";
import { stringValue, type Value } from "@tfwalk/hcl/values/value";
import { ANYTHING, patternsOfValue } from "../evaluation/patterns";
import { entriesOf, itemsOf } from "../evaluation/values";
import { kindAt } from "../files/paths";
import { runsFor, type Unit } from "./unit";

/** What a unit's `extra_arguments` give to a plan. */
export interface ExtraArguments {
  /** The variable files that are read, in order. */
  readonly files: readonly string[];
  /** The optional ones that are not there. */
  readonly absentFiles: readonly string[];
  readonly assignments: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** Values of `TF_VAR_*` that are unknown, by variable. */
  readonly unknownVariables: ReadonlyMap<string, Value>;
  /** Set where a variable file's path is unknown, so that any variable may have any value. */
  readonly unknownFile: Value | undefined;
}

/** `files` shows the working folder `folder`, which relative paths start from. */
export function extraArguments(
  { sections, reading, directory }: Unit,
  files: FileSystem,
  folder: string,
): ExtraArguments {
  const found = {
    files: new Array<string>(),
    absentFiles: new Array<string>(),
    assignments: new Array<string>(),
    env: {} as Record<string, string>,
    unknownVariables: new Map<string, Value>(),
    unknownFile: undefined as Value | undefined,
  };
  for (const section of sections) {
    if (
      section.type !== "extra_arguments" ||
      !runsFor(section, reading.options.isForAnyJob ? ["plan", "apply"] : ["plan"])
    )
      continue;
    const { values, range } = section;
    const addFile = (path: Value, isOptional: boolean): void => {
      if (path.kind === "string") {
        const absolute = resolve(folder, path.value);
        if (isOptional && kindAt(files, absolute) === undefined)
          found.absentFiles.push(absolute, resolve(directory, path.value));
        else found.files.push(absolute);
        return;
      }
      found.unknownFile = unknownFrom(dynamicType, [path]);
      for (const end of [".tfvars", ".tfvars.json"]) reading.named.push({ pattern: ANYTHING + end, range });
    };
    for (const [flag, value] of flagsIn(itemsOf(values.get("arguments")?.value))) {
      if (flag === "var-file") addFile(value, false);
      else if (value.kind === "string") found.assignments.push(value.value);
      else found.unknownFile = unknownFrom(dynamicType, [value]);
    }
    for (const path of itemsOf(values.get("required_var_files")?.value)) addFile(path, false);
    for (const path of itemsOf(values.get("optional_var_files")?.value)) addFile(path, true);
    for (const [name, value] of entriesOf(values.get("env_vars")?.value)) {
      if (value.whollyKnown) found.env[name] = patternsOfValue(value)[0] ?? "";
      else if (name.startsWith("TF_VAR_"))
        found.unknownVariables.set(name.slice("TF_VAR_".length), unknownFrom(dynamicType, [value]));
    }
  }
  return found;
}

/** Each `-var` and `-var-file`, whether its value follows an `=` or is the next word. */
function* flagsIn(words: readonly Value[]): Iterable<readonly [flag: string, value: Value]> {
  for (const [index, word] of words.entries()) {
    const [start = ""] = patternsOfValue(word);
    const [, flag, rest] = /^--?(var-file|var)(?:=(.*))?$/s.exec(start) ?? [];
    const value = rest === undefined ? words[index + 1] : word.kind === "string" ? stringValue(rest) : word;
    if (flag !== undefined && value !== undefined) yield [flag, value];
  }
}

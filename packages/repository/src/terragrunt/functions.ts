import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { literalsSchema } from "@tfwalk/core/config/blocks/schema";
import { isWithin } from "@tfwalk/core/files/within";
import { isError, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { formatPlace, type Range } from "@tfwalk/hcl/diagnostics/range";
import { unknownFunction } from "@tfwalk/hcl/eval/basic-scope";
import { callFunction } from "@tfwalk/hcl/eval/call";
import type { FileSystem } from "@tfwalk/hcl/file-system";
import { defineFunction, parameter, type HclFunction } from "@tfwalk/hcl/functions/define";
import { builtinNames, findBuiltin } from "@tfwalk/hcl/functions/table";
import type { CallExpression, Expression } from "@tfwalk/hcl/syntax/ast";
import { valueToJson } from "@tfwalk/hcl/values/json";
import { quote } from "@tfwalk/hcl/values/quote";
import { dynamicType, stringType, type Type } from "@tfwalk/hcl/values/type";
import { listValue, objectValue, stringValue, type Value } from "@tfwalk/hcl/values/value";
import { UNIT_FILES } from "../checkout/scan";
import { readAssignments } from "../checkout/variable-files";
import { ANYTHING, globPattern, SEPARATORS } from "../evaluation/patterns";
import { textsIn } from "../evaluation/values";
import { kindAt, upFrom } from "../files/paths";
import type { Reading } from "./reading";
import type { Traced } from "./traced";

/** What Terragrunt's functions know of the place where they are called. */
export interface CallPlace {
  readonly reading: Reading;
  /** The file that holds the call. */
  readonly file: string;
  /** The folder of the configuration that is being read: the unit's, or that of a file for `read_terragrunt_config`. */
  readonly directory: string;
  /** The folder of the included file that a path is relative to. Undefined where nothing is included. */
  includedFolder(name: string | undefined): string | undefined;
  readConfig(path: string): Traced;
}

const COMMANDS = {
  vars: ["apply", "console", "destroy", "import", "plan", "push", "refresh"],
  locking: ["apply", "destroy", "import", "plan", "refresh", "taint", "untaint"],
  input: ["apply", "import", "init", "plan", "refresh"],
  parallelism: ["apply", "plan", "destroy"],
};
const LOOK_UPS = ["account_alias", "account_id", "caller_identity_arn", "caller_identity_user_id"];
const ANY_ARGUMENTS = parameter("arguments", dynamicType, { null: true, unknown: "anywhere" });
const READS_A_PATH = /^(file|templatefile$|read_|sops_|mark_|find_in_parent_folders$)/;

type Maker = (place: CallPlace) => HclFunction;

/** A function of any number of strings. */
function ofTexts(run: (place: CallPlace, texts: readonly string[], range: Range) => Value | string): Maker {
  return (place) =>
    defineFunction({
      description: "",
      parameters: [],
      variadic: parameter("text", stringType),
      returns: dynamicType,
      run: (texts, { range }) => run(place, texts, range),
    });
}

function notEvaluated(name: string, kind: string, reason: string, type: Type): [string, Maker] {
  const maker: Maker = ({ reading }) =>
    defineFunction({
      description: "",
      parameters: [],
      variadic: ANY_ARGUMENTS,
      returns: dynamicType,
      run: (_, { range }) => reading.unknown(kind, `${name}()`, reason, range, type),
    });
  return [name, maker];
}

function between(from: string, to: string): string {
  return relative(from, to).replaceAll(sep, "/") || ".";
}

function repositoryRoot({ reading, directory }: CallPlace): string {
  const root = reading.checkout.nearestHolding(directory, [".git"]);
  if (root === undefined) throw new ValueError("this folder is not in a git repository");
  return root;
}

const findInParentFolders = ofTexts(({ reading, directory }, [name = "", fallback]) => {
  const names = name === "" ? UNIT_FILES : [name];
  for (const folder of upFrom(dirname(directory))) {
    const found = names.map((each) => join(folder, each)).find((path) => kindAt(reading.files, path) !== undefined);
    if (found !== undefined) return found;
  }
  if (fallback !== undefined) return fallback;
  throw new ValueError(`no folder above this one holds ${name === "" ? "terragrunt.hcl" : quote(name)}`);
});

const getEnv = ofTexts(({ reading }, [name, fallback], range) => {
  if (name === undefined || name === "") throw new ValueError("it needs the name of an environment variable");
  const value = reading.checkout.env[name];
  if (value !== undefined) return value;
  if (reading.options.isForAnyJob) {
    return reading.unknown(
      "unset-environment",
      `get_env(${quote(name)})`,
      "may be set where the unit is deployed",
      range,
    );
  }
  if (fallback === undefined) throw new ValueError(`the environment variable ${name} is not set`);
  return fallback;
});

const runCommand: Maker = ({ reading, directory, file }) =>
  defineFunction({
    description: "",
    parameters: [],
    variadic: ANY_ARGUMENTS,
    returns: dynamicType,
    run(words, { range }) {
      for (const pattern of pathsInCommand(words.flatMap(textsIn), directory)) reading.named.push({ pattern, range });
      reading.commands.push({ folder: dirname(file), range });
      return reading.unknown("external-command", `run_cmd() at ${formatPlace(range)}`, "is never run", range);
    },
  });

const readConfig: Maker = (place) =>
  defineFunction({
    description: "",
    parameters: [parameter("path", stringType)],
    variadic: ANY_ARGUMENTS,
    returns: dynamicType,
    mayReturnNull: true,
    run(written, [fallback]) {
      const { files, trace } = place.reading;
      const path = configAt(files, resolve(place.directory, written));
      if (kindAt(files, path) === undefined) {
        if (fallback === undefined) throw new ValueError(`${quote(written)} does not exist`, 0);
        return fallback;
      }
      const config = place.readConfig(path);
      trace.take(config);
      return config.value;
    },
  });

const readVariableFile = ofTexts(({ reading, directory }, [written = ""]) => {
  const path = resolve(directory, written);
  reading.touched.add(path);
  const failure = reading.checkout.parse(path, literalsSchema).diagnostics.find(isError);
  if (failure !== undefined) throw new ValueError(`${quote(written)} cannot be read as variables: ${failure.summary}`);
  const values = objectValue(readAssignments(reading.checkout, path));
  if (!values.whollyKnown) throw new ValueError(`${quote(written)} holds a value that is not a constant`);
  const text = valueToJson(values);
  reading.trace.note(() => text);
  return text;
});

const decrypt = ofTexts(({ reading, directory }, [written = ""], range) => {
  reading.named.push({ pattern: resolve(directory, written), range });
  return reading.unknown("encrypted-file", `sops_decrypt_file(${quote(written)})`, "is never decrypted", range);
});

const markAsRead = ofTexts(({ reading, directory }, [written = ""], range) => {
  reading.named.push({ pattern: resolve(directory, written), range });
  return written;
});

const markGlobAsRead = ofTexts(({ reading, directory }, [glob = ""], range) => {
  reading.named.push({ pattern: resolve(directory, globPattern(glob)), range });
  return reading.unknown("terragrunt-unsupported", "mark_glob_as_read()", "is not evaluated", range, dynamicType);
});

const MAKERS = new Map<string, Maker>([
  ["find_in_parent_folders", findInParentFolders],
  ["get_env", getEnv],
  ["run_cmd", runCommand],
  ["read_terragrunt_config", readConfig],
  ["read_tfvars_file", readVariableFile],
  ["sops_decrypt_file", decrypt],
  ["mark_as_read", markAsRead],
  ["mark_glob_as_read", markGlobAsRead],
  ["get_terragrunt_dir", ofTexts(({ directory }) => directory)],
  ["get_original_terragrunt_dir", ofTexts(({ reading }) => dirname(reading.path))],
  ["get_parent_terragrunt_dir", ofTexts((place, [name]) => place.includedFolder(name) ?? place.directory)],
  [
    "path_relative_to_include",
    ofTexts((place, [name]) => between(place.includedFolder(name) ?? place.directory, place.directory)),
  ],
  [
    "path_relative_from_include",
    ofTexts((place, [name]) => between(place.directory, place.includedFolder(name) ?? place.directory)),
  ],
  ["get_repo_root", ofTexts(repositoryRoot)],
  ["get_path_from_repo_root", ofTexts((place) => between(repositoryRoot(place), place.directory))],
  ["get_path_to_repo_root", ofTexts((place) => between(place.directory, repositoryRoot(place)))],
  ["get_platform", ofTexts(() => (process.platform === "win32" ? "windows" : process.platform))],
  ["get_terraform_command", ofTexts(() => "plan")],
  ["get_terragrunt_source_cli_flag", ofTexts(() => "")],
  ...Object.entries(COMMANDS).map(([need, names]): [string, Maker] => [
    `get_terraform_commands_that_need_${need}`,
    ofTexts(() => listValue(stringType, names.map(stringValue))),
  ]),
  ...LOOK_UPS.map((name) => notEvaluated(`get_aws_${name}`, "cloud-look-up", "needs credentials", stringType)),
  ...[
    "get_working_dir",
    "get_terraform_cli_args",
    "get_default_retryable_errors",
    "constraint_check",
    "deep_merge",
  ].map((name) => notEvaluated(name, "terragrunt-unsupported", "is not evaluated", dynamicType)),
]);

/** Terragrunt's own functions, and the built-in ones. */
export function findTerragruntFunction(call: CallExpression, place: CallPlace): HclFunction | Diagnostic {
  const found = MAKERS.get(call.name)?.(place) ?? findBuiltin(call.name);
  if (found === undefined) return unknownFunction(call, [...MAKERS.keys(), ...builtinNames()]);
  return READS_A_PATH.test(call.name) ? notingUnknownPath(found, call, place) : found;
}

/** A folder stands for the unit's file in it. */
export function configAt(files: FileSystem, path: string): string {
  if (kindAt(files, path) !== "directory") return path;
  const candidates = UNIT_FILES.map((name) => join(path, name));
  return candidates.find((candidate) => kindAt(files, candidate) !== undefined) ?? join(path, "terragrunt.hcl");
}

/** The words of a command line, each as the file that it would name. */
export function pathsInCommand(words: readonly string[], directory: string): string[] {
  return words
    .flatMap((word) => [...new Set([word, ...word.split(SEPARATORS)])])
    .filter((word) => /[./]/.test(word) && !word.includes("\n"))
    .map((word) => resolve(directory, word))
    .filter((path) => !isWithin(path, directory));
}

/** What is known of a path whose value is unknown: its start from the value, and its end from the syntax. */
export function unknownPathPattern(value: Value, expression: Expression | undefined, directory: string): string {
  const start = (value.kind === "unknown" ? value.refinements.prefix : undefined) ?? "";
  const last = expression?.kind === "template" ? expression.parts.at(-1) : undefined;
  const folder = start === "" || isAbsolute(start) ? "" : `${directory}/`;
  return folder + start + ANYTHING + (last?.kind === "string" ? last.value : "");
}

/** A function is not run on an unknown argument, so nothing else would record that it reads some file. */
function notingUnknownPath(inner: HclFunction, call: CallExpression, { reading, directory }: CallPlace): HclFunction {
  const handles = { null: true, unknown: "anywhere", marks: true } as const;
  return {
    ...inner,
    parameters: inner.parameters.map((each) => ({ ...each, handles })),
    variadic: inner.variadic && { ...inner.variadic, handles },
    invoke(args, context) {
      const [path] = args;
      if (path?.kind === "unknown") {
        reading.named.push({ pattern: unknownPathPattern(path, call.args[0], directory), range: call.range });
      }
      return callFunction(inner, args, context);
    },
  };
}

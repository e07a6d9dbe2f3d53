import type { Limits } from "@tfwalk/core/limits";
import type { ProviderProblem } from "@tfwalk/core/providers/problem";
import type { ProviderFunction } from "@tfwalk/core/providers/provider";
import { codeFor } from "@tfwalk/hcl/diagnostics/code";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { limitExceeded } from "@tfwalk/hcl/limits";
import { parseJson } from "@tfwalk/hcl/syntax/json";
import { convert } from "@tfwalk/hcl/values/convert";
import { valueFromJson, valueToJson } from "@tfwalk/hcl/values/json";
import { toDouble } from "@tfwalk/hcl/values/number";
import type { Type } from "@tfwalk/hcl/values/type";
import { typeFromJson } from "@tfwalk/hcl/values/type-json";
import { tupleValue, type Value } from "@tfwalk/hcl/values/value";
import type { LibraryFile } from "../fetch/library-file";
import type { ScriptLog } from "../sandbox/log";
import { resultOf, scriptError } from "../sandbox/outcome";
import type { BuildContext } from "./build";
import type { GoManifest } from "./glue";
import { GoMachine } from "./machine";

export interface GoLibrary {
  /** By the lower-case names under which they are called. */
  readonly functions: ReadonlyMap<string, ProviderFunction>;
  /** Warnings, such as of a function that cannot be offered. */
  readonly problems: readonly ProviderProblem[];
}

export interface GoOptions {
  /** False where the configuration is not trusted, since the compiler runs outside the sandbox. */
  readonly allowBuild: boolean;
  readonly log: ScriptLog;
}

/** Loads Go source, or a `.wasm` file that was built from some. Throws a ValueError or a Refusal. */
export async function loadGoLibrary(
  file: LibraryFile,
  context: BuildContext,
  { allowBuild, log }: GoOptions,
): Promise<GoLibrary> {
  const isBuilt = /\.wasm$/i.test(file.name);
  if (!isBuilt && !allowBuild) {
    const detail = `${file.name} must be compiled, and a confined run starts no program. Build it with "tfwalk provider build", and use the .wasm file as the source.`;
    throw new Refusal("Go library not built", detail);
  }
  const bytes = isBuilt ? file.bytes : await (await import("./build")).buildGo(file, context);
  const machine = new GoMachine(file.name, bytes, context.limits, log);
  try {
    return offer(file.name, JSON.parse(machine.describe()) as GoManifest, machine, context.limits, log);
  } catch (error) {
    if (error instanceof ValueError) throw new ValueError(`${file.name}: ${error.message}`);
    if (error instanceof SyntaxError || error instanceof TypeError)
      throw new ValueError(`${file.name} describes its functions wrongly. Build it again.`);
    throw error;
  } finally {
    // What a package prints as it starts comes before it is known whether the provider's block holds a secret.
    log.take();
  }
}

function offer(filename: string, manifest: GoManifest, machine: GoMachine, limits: Limits, log: ScriptLog): GoLibrary {
  const functions = new Map<string, ProviderFunction>();
  const warn = (summary: string, detail: string): ProviderProblem => ({
    severity: "warning",
    code: codeFor(summary),
    summary,
    detail,
  });
  const problems = manifest.frozen.map((what) =>
    warn(
      "Go library is not pure",
      `${filename} uses ${what}, but a function has no clock and no randomness, so every call gets the same values from it.`,
    ),
  );
  for (const [
    index,
    { name, unfit, description = "", parameters = [], variadic, returns },
  ] of manifest.functions.entries()) {
    const reason =
      unfit ?? (functions.has(name.toLowerCase()) ? "another function has the same name in lower case" : undefined);
    if (reason !== undefined) {
      problems.push(warn("Function cannot be offered", `${filename}: ${name}: ${reason}`));
      continue;
    }
    const all = parameters.map((one) => ({ name: one.name, type: typeFromJson(one.type), allowNull: one.nullable }));
    const type = typeFromJson(returns);
    functions.set(name.toLowerCase(), {
      description: description || undefined,
      parameters: variadic === true ? all.slice(0, -1) : all,
      variadic: variadic === true ? all.at(-1) : undefined,
      returns: type,
      call(args, options) {
        const result = resultOf(() => readAnswer(machine.call(index, valueToJson(tupleValue(args))), type, limits));
        log.flush(options);
        return result;
      },
    });
  }
  return { functions, problems };
}

function readAnswer(json: string, type: Type, limits: Limits): Value {
  const { node, diagnostics } = parseJson(new SourceFile("result", json), limits);
  if (diagnostics[0]?.uncatchable === true) throw limitExceeded("nesting", limits.nesting, "This result");
  const answer = node && valueFromJson(node);
  const [value, error, argument] = ["value", "error", "argument"].map((key) =>
    answer?.kind === "object" ? answer.entries.get(key) : undefined,
  );
  if (value !== undefined) return convert(value, type);
  const { message } = scriptError(error?.kind === "string" ? error.value : "the function gave no result");
  throw new ValueError(message, argument?.kind === "number" ? toDouble(argument.value) : undefined);
}

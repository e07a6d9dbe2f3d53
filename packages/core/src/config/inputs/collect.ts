import { join, resolve } from "node:path";
import { error, withCode, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import type { Block, Body } from "@tfwalk/hcl/syntax/ast";
import { readOptionFile, readSource } from "../../files/source";
import { constantScope } from "../../decoding/constants";
import { literalsSchema } from "../blocks/schema";
import type { LoadContext } from "../context";
import type { Module } from "../model";
import { parseSource } from "../parse-cache";
import type { Preset } from "../preset";
import { concealed, isSecret, withoutSource } from "../secrets";
import { VariableInputs, type Input } from "./inputs";

/** `NAME=VALUE`, or the path of a variable file. */
export type InputOption = { readonly assignment: string } | { readonly file: string };

const ENVIRONMENT_PREFIX = "TF_VAR_";

/** Gathers the inputs from the weakest to the strongest. `names` is the listing of the root module's folder. */
export function collectInputs(
  context: LoadContext,
  { module: root, names }: { readonly module: Module; readonly names: readonly string[] },
  preset: Preset,
  options: readonly InputOption[],
): { inputs: VariableInputs; diagnostics: readonly Diagnostic[] } {
  const collector = new Collector(context, root.incomplete || [...root.variables.values()].some(isSecret));
  const addFile = (path: string): void => collector.addFile(path, () => readSource(context, path));
  for (const [name, value] of preset.weakValues ?? []) collector.given.set(name, { from: "weak preset", ...value });
  collector.addEnvironment();
  for (const name of automaticFiles(names)) addFile(join(context.directory, name));
  for (const assignment of preset.assignments ?? []) collector.addAssignment(assignment);
  for (const path of preset.files ?? []) addFile(path);
  for (const [name, value] of preset.values ?? []) collector.given.set(name, { from: "preset", ...value });
  for (const option of options) {
    if ("assignment" in option) collector.addAssignment(option.assignment);
    else collector.addFile(resolve(option.file), () => readOptionFile(context, option.file, "fileSize"));
  }
  const { given, files, diagnostics } = collector;
  const inputs = new VariableInputs(given, [...files], root.variables, constantScope(context.environment));
  return { inputs, diagnostics };
}

function automaticFiles(names: readonly string[]): readonly string[] {
  const defaults = ["terraform.tfvars", "terraform.tfvars.json"].filter((name) => names.includes(name));
  return [...defaults, ...names.filter((name) => /\.auto\.tfvars(\.json)?$/.test(name))];
}

class Collector {
  readonly given = new Map<string, Input>();
  readonly files = new Set<Body>();
  readonly diagnostics: Diagnostic[] = [];
  readonly #context: LoadContext;
  readonly #mayHoldSecrets: boolean;

  constructor(context: LoadContext, mayHoldSecrets: boolean) {
    this.#context = context;
    this.#mayHoldSecrets = mayHoldSecrets;
  }

  addEnvironment(): void {
    const { env } = this.#context;
    for (const key of Object.keys(env)) {
      const text = key.startsWith(ENVIRONMENT_PREFIX) ? env[key] : undefined;
      if (text !== undefined) this.given.set(key.slice(ENVIRONMENT_PREFIX.length), { from: "environment", text });
    }
  }

  addAssignment(assignment: string): void {
    const name = assignment.slice(0, Math.max(assignment.indexOf("="), 0));
    if (name !== "" && name === name.trim()) {
      this.given.set(name, { from: "flag", text: assignment.slice(name.length + 1) });
      return;
    }
    // The text is left out, since it may be a secret that was given without its NAME=.
    this.diagnostics.push(error("Invalid -var option", 'Write each one as NAME=VALUE, with no space before the "=".'));
  }

  addFile(path: string, read: () => SourceFile | Diagnostic): void {
    const { cache, limits } = this.#context;
    const { body, diagnostics } = cache.get(path, () => {
      const source = read();
      return parseSource(source, source instanceof SourceFile && isJson(source) ? literalsSchema : undefined, limits);
    });
    if (body === undefined) {
      for (const diagnostic of diagnostics) this.diagnostics.push(asVariableFileFailure(diagnostic));
      return;
    }
    this.files.add(body);
    for (const diagnostic of diagnostics) {
      this.diagnostics.push(this.#mayHoldSecrets ? concealed(diagnostic) : withoutSource(diagnostic));
    }
    for (const block of body.blocks) this.diagnostics.push(withoutSource(unexpectedBlock(block)));
    for (const attribute of body.attributes) this.given.set(attribute.name, { from: "file", attribute });
  }
}

/** A pipe has no extension to go by, so OpenTofu looks at its first character. */
function isJson({ filename, text }: SourceFile): boolean {
  return filename.endsWith(".json") || (!filename.endsWith(".tfvars") && /^\s*\{/.test(text));
}

function asVariableFileFailure(diagnostic: Diagnostic): Diagnostic {
  return diagnostic.code === "failed-to-read-file"
    ? { ...diagnostic, summary: "Failed to read variables file" }
    : diagnostic;
}

function unexpectedBlock({ type, range }: Block): Diagnostic {
  return type === "variable"
    ? error(
        "Variable declaration in .tfvars file",
        "Declare it in a .tf file, and here write only NAME = VALUE.",
        range,
      )
    : withCode(
        "unexpected-block",
        error(`Unexpected "${type}" block`, `A variable file holds only values. Did you mean ${type} = { … }?`, range),
      );
}

import { resolve } from "node:path";
import { hasErrors } from "@tfwalk/hcl/diagnostics/diagnostic";
import { SourceFile, type Range } from "@tfwalk/hcl/diagnostics/range";
import { basicScope } from "@tfwalk/hcl/eval/basic-scope";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import type { Environment, Evaluation } from "@tfwalk/hcl/eval/scope";
import type { CallExpression, Expression } from "@tfwalk/hcl/syntax/ast";
import { parseTemplate } from "@tfwalk/hcl/syntax/parser";
import { visitUses } from "@tfwalk/hcl/syntax/visit";
import { isMapping, type Value } from "@tfwalk/hcl/values/value";
import { environmentOf } from "../config/context";
import { declarationsOf, expressionsOf } from "../config/expressions";
import type { Config, Module, ModuleTree } from "../config/model";
import { evaluateStatically } from "../config/static-scope";
import { readSource } from "../files/source";
import { scan, type FileCall, type Uses, type WrittenReference } from "./scan";

/** One call that reads a file, in the configuration or in a template that it renders. */
export interface FileRead {
  /** Such as `file`, `fileset` or `templatefile`. */
  readonly function: string;
  /** Absolute; for `fileset`, the folder. Undefined where it is not known while loading. */
  readonly path: string | undefined;
  readonly range: Range;
  /** For a template, its calls to functions that are not built in. */
  readonly calls: readonly WrittenReference[];
}

/** Gives undefined for what is not known while loading. */
type Evaluator = (expression: Expression) => Value | undefined;

const templatesOf = new WeakMap<Config, Map<string, Uses | undefined>>();

/** Templates give the graph edges, so they are read along with the configuration, and not when a graph is built. */
export function readTemplates(config: Config): void {
  const scanner = new FileReadScanner(config);
  const callsOf = new Map<Module, readonly FileCall[]>();
  for (const tree of config.modules.values()) {
    const calls = callsOf.get(tree.module) ?? templateCalls(tree.module);
    callsOf.set(tree.module, calls);
    for (const call of calls) scanner.readsOf(call, tree);
  }
}

function templateCalls(module: Module): FileCall[] {
  if (!module.files.some(({ range }) => range.source.text.includes("templatefile"))) return [];
  return declarationsOf(module)
    .flatMap(expressionsOf)
    .flatMap(({ syntax }) => scan(syntax).fileCalls.filter(({ name }) => name === "templatefile"));
}

/** Finds the files that calls read, as far as loading can tell. Each template is parsed once. */
export class FileReadScanner {
  readonly #config: Config;
  readonly #environment: Environment;
  readonly #templates: Map<string, Uses | undefined>;

  constructor(config: Config) {
    this.#config = config;
    this.#templates = templatesOf.get(config) ?? new Map<string, Uses | undefined>();
    templatesOf.set(config, this.#templates);
    this.#environment = environmentOf(config, () => undefined);
  }

  /** What one call in `tree` reads: its own file, and then those that its template reads, however deeply. */
  readsOf(first: FileCall, tree: ModuleTree): FileRead[] {
    const inModule: Evaluator = (expression) => valueOf(evaluateStatically(this.#config, tree, expression));
    const pending = [{ ...first, evaluator: inModule }];
    const reads: FileRead[] = [];
    const seen = new Set<string>();
    for (const { name, call, evaluator } of pending) {
      const path = this.#pathOf(call, evaluator);
      const visit = JSON.stringify([call.range.filename, call.range.startOffset, path]);
      if (seen.has(visit)) continue;
      seen.add(visit);
      const template = name === "templatefile" && path !== undefined ? this.#templateAt(path) : undefined;
      const calls = template?.references.filter(({ subject }) => subject.kind === "function") ?? [];
      reads.push({ function: name, path, range: call.range, calls });
      const inTemplate = this.#templateEvaluator(call.args[1], evaluator);
      for (const nested of template?.fileCalls ?? []) pending.push({ ...nested, evaluator: inTemplate });
    }
    return reads;
  }

  #pathOf({ args: [path] }: CallExpression, evaluator: Evaluator): string | undefined {
    const value = path && evaluator(path);
    if (value?.kind !== "string") return undefined;
    const { directory, homeDirectory } = this.#environment;
    return resolve(
      directory,
      value.value.replace(/^~(?=$|[/\\])/, (tilde) => homeDirectory ?? tilde),
    );
  }

  /** A template that cannot be read is for the walk to report, since its call may never run. */
  #templateAt(path: string): Uses | undefined {
    if (!this.#templates.has(path)) {
      const source = readSource(this.#config, path);
      const parsed = source instanceof SourceFile ? parseTemplate(source, this.#config.limits) : undefined;
      this.#templates.set(path, parsed && scan(parsed.expression, "templatefile"));
    }
    return this.#templates.get(path);
  }

  /** Evaluates only the template variables that an expression names, since the others may not be known yet. */
  #templateEvaluator(variables: Expression | undefined, outer: Evaluator): Evaluator {
    const asked = new Set<string>();
    const known = new Map<string, Value>();
    const learn = ({ name }: { name: string }): void => {
      if (variables === undefined || asked.has(name)) return;
      asked.add(name);
      const value = templateVariable(variables, name, outer);
      if (value !== undefined) known.set(name, value);
    };
    return (expression) => {
      visitUses(expression, { traversal: learn, call: () => undefined });
      return valueOf(evaluate(expression, basicScope(this.#environment, known)));
    };
  }
}

function templateVariable(variables: Expression, name: string, evaluator: Evaluator): Value | undefined {
  if (variables.kind === "object") {
    const item = variables.items.findLast(({ key }) => key.kind === "string" && key.value === name);
    if (item !== undefined) return evaluator(item.value);
  }
  const all = evaluator(variables);
  return all !== undefined && isMapping(all) ? all.entries.get(name) : undefined;
}

function valueOf({ value, diagnostics }: Evaluation): Value | undefined {
  return hasErrors(diagnostics) ? undefined : value;
}

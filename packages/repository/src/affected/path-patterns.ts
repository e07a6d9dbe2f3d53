import { hasErrors } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { CallExpression, Expression, TemplatePart, Traversal } from "@tfwalk/hcl/syntax/ast";
import { stepName, traversalsIn } from "@tfwalk/core/config/blocks/names";
import type { Config, ModuleTree } from "@tfwalk/core/config/model";
import { evaluateStatically } from "@tfwalk/core/config/static-scope";

/** Stands for any text. No path can hold it. */
export const ANYTHING = "\0";

const MOST_PATTERNS = 16;
const LONGEST_PATH = 300;
const MOST_STEPS = 500;

interface Placed {
  readonly expression: Expression;
  readonly tree: ModuleTree;
}

/**
 * Finds the forms that a path may take in any run. A variable that this run does not set may be set by the one that
 * deploys, and so may the workspace, so neither is taken at its default.
 */
export class PathPatterns {
  readonly #config: Config;
  readonly #definitions = new Map<ModuleTree, Map<Expression, readonly string[]>>();
  /** It bounds both the time and the depth of one question, whatever the locals do. */
  #stepsLeft = 0;

  constructor(config: Config) {
    this.#config = config;
  }

  of(expression: Expression, tree: ModuleTree): readonly string[] {
    this.#stepsLeft = MOST_STEPS;
    return this.#patternsOf(expression, tree);
  }

  #patternsOf(part: TemplatePart, tree: ModuleTree): readonly string[] {
    if (--this.#stepsLeft < 0) return [ANYTHING];
    switch (part.kind) {
      case "string":
        return [part.value];
      case "if-directive":
      case "for-directive":
        return [ANYTHING];
      case "parentheses":
        return this.#patternsOf(part.inner, tree);
      case "template":
        return this.#joined(part.parts, tree);
      case "conditional":
        return [...this.#patternsOf(part.whenTrue, tree), ...this.#patternsOf(part.whenFalse, tree)];
      case "traversal":
        return this.#ofName(part, tree);
      case "call":
        return this.#ofCall(part, tree);
      default:
        return [this.#fixedText(part, tree)];
    }
  }

  #ofName(use: Traversal, tree: ModuleTree): readonly string[] {
    if (use.name === "path" && stepName(use, 0) === "cwd") return ["."];
    const definition = use.steps.length === 1 ? definitionOf(use, tree) : undefined;
    return definition ? this.#ofDefinition(definition) : [this.#fixedText(use, tree)];
  }

  #ofDefinition({ expression, tree }: Placed): readonly string[] {
    const known = this.#definitions.get(tree) ?? new Map<Expression, readonly string[]>();
    this.#definitions.set(tree, known);
    let patterns = known.get(expression);
    if (patterns === undefined) {
      const all = [...new Set(this.#patternsOf(expression, tree))];
      const isModest = all.length <= MOST_PATTERNS && all.every(({ length }) => length <= LONGEST_PATH);
      patterns = isModest ? all : [ANYTHING];
      known.set(expression, patterns);
    }
    return patterns;
  }

  #ofCall(call: CallExpression, tree: ModuleTree): readonly string[] {
    const [first, ...rest] = call.args;
    if (call.name === "abspath" && first !== undefined) return this.#patternsOf(first, tree);
    const isPlainFormat = call.name === "format" && !call.expandLast && first?.kind === "string";
    if (!isPlainFormat || /%[^sv]/.test(first.value)) return [this.#fixedText(call, tree)];
    const texts = first.value.split(/%[sv]/).map((value) => ({ ...first, value }));
    return this.#joined(
      texts.flatMap((text, index) => [text, ...rest.slice(index, index + 1)]),
      tree,
    );
  }

  #joined(parts: readonly TemplatePart[], tree: ModuleTree): readonly string[] {
    return parts.reduce<readonly string[]>(
      (starts, part) => {
        const choices = this.#patternsOf(part, tree);
        const ends = starts.length * choices.length > MOST_PATTERNS ? [ANYTHING] : choices;
        return starts.flatMap((start) => ends.map((end) => start + end));
      },
      [""],
    );
  }

  #fixedText(expression: Expression, tree: ModuleTree): string {
    if (!this.#isFixed({ expression, tree })) return ANYTHING;
    const { value, diagnostics } = evaluateStatically(this.#config, tree, expression);
    return value.kind === "string" && !hasErrors(diagnostics) ? value.value : ANYTHING;
  }

  #isFixed({ expression, tree }: Placed): boolean {
    return traversalsIn(expression).every((use) => {
      if (--this.#stepsLeft < 0) return false;
      const definition = definitionOf(use, tree);
      if (definition !== undefined) return this.#isFixed(definition);
      if (use.name !== "var") return use.name === "path";
      return tree.caller !== undefined || this.#config.inputs.has(stepName(use, 0) ?? "");
    });
  }
}

/** A local's expression, or the argument that the caller gives for a variable. */
function definitionOf(use: Traversal, tree: ModuleTree): Placed | undefined {
  const name = stepName(use, 0) ?? "";
  const local = use.name === "local" ? tree.module.locals.get(name) : undefined;
  if (local !== undefined) return { expression: local.expression, tree };
  const argument = use.name === "var" ? tree.caller?.call.arguments.get(name) : undefined;
  return argument && tree.caller && { expression: argument.expression, tree: tree.caller.tree };
}

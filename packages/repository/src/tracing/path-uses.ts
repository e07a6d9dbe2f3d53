import type { CallExpression, Expression, TemplatePart } from "@tfwalk/hcl/syntax/ast";
import { walk, type Syntax } from "@tfwalk/hcl/syntax/walk";
import { ANY_NAME, SEPARATORS } from "../evaluation/patterns";
import { visitSites, type Site } from "../evaluation/sites";

/** The places where some syntax may name a file. */
export interface PathUses {
  readonly calls: readonly Site<CallExpression>[];
  /** Strings that may hold a path, which a provider or a provisioner would open. */
  readonly texts: readonly TextSite[];
}

export interface TextSite extends Site {
  /** Its pattern, where that need not be evaluated. */
  readonly outline?: readonly string[] | undefined;
}

/** A slash, `..`, or a lone file name with an extension. */
const PATH_LIKE = /\/|^\.\.$|^[\w.-]+\.[a-z]\w*$/i;
/** The arguments that take a path, such as `source_dir`. Theirs may come from data, with no literal to be found. */
const TAKES_PATH = /(^|_)(dir|directory|folder|path|file|filename|source|chart|context|dockerfile|script|program)s?$/;
export const SCHEME = /^(?!file:)[a-z][a-z\d+.-]+:/i;
const PROSE = new Set(["description", "error_message"]);

const found = new WeakMap<Syntax, PathUses>();

export function pathUsesIn(syntax: Syntax): PathUses {
  const uses = found.get(syntax) ?? findUses(syntax);
  found.set(syntax, uses);
  return uses;
}

export function functionNameOf({ name }: CallExpression): string {
  return name.replace(/^core::/, "");
}

function findUses(syntax: Syntax): PathUses {
  const [calls, texts] = [new Array<Site<CallExpression>>(), new Array<TextSite>()];
  // A call says what it does with its own path, and a template's literal parts mean nothing alone.
  const explained = new Set<unknown>();
  const explain = (inner: Syntax): void => walk(inner, { expression: (part) => explained.add(part) });
  visitSites(syntax, {
    attribute({ name, expression }, binders) {
      if (PROSE.has(name)) explain(expression);
      const isComputed = expression.kind === "traversal" || expression.kind === "access" || expression.kind === "call";
      if (TAKES_PATH.test(name) && isComputed && !readsFile(expression)) texts.push({ expression, binders });
    },
    expression(expression, binders) {
      if (expression.kind === "call" && readsFile(expression)) {
        calls.push({ expression, binders });
        if (expression.args[0] !== undefined) explain(expression.args[0]);
      }
      const parts =
        expression.kind === "template"
          ? expression.parts
          : expression.kind === "call" && expression.name === "format"
            ? expression.args
            : [expression];
      const [first] = parts;
      const isForeign = first?.kind === "string" && SCHEME.test(first.value) && !/\s/.test(first.value);
      if (!explained.has(expression) && !isForeign && parts.some(isPathLike))
        texts.push({ expression, binders, outline: outlineOf(expression) });
      if (expression.kind === "template") for (const part of parts.filter(isPathLike)) explained.add(part);
    },
  });
  // The loader follows a module's source.
  return { calls, texts: "type" in syntax && syntax.type === "module" ? [] : texts };
}

function readsFile(expression: Expression): boolean {
  return expression.kind === "call" && /^(file|templatefile$)/.test(functionNameOf(expression));
}

function isPathLike(part: TemplatePart): boolean {
  return part.kind === "string" && PATH_LIKE.test(part.value);
}

/**
 * Most strings with a slash are no paths, and look like `logs/${var.name}`. One word that starts with a plain folder
 * name stays inside that folder, so it is not worth evaluating for every root.
 */
function outlineOf(expression: Expression): string[] | undefined {
  if (expression.kind === "string") return [expression.value];
  if (expression.kind !== "template") return undefined;
  const pattern = expression.parts.map((part) => (part.kind === "string" ? part.value : ANY_NAME)).join("");
  return /^\w[\w.-]*\//.test(pattern) && !SEPARATORS.test(pattern) ? [pattern] : undefined;
}

import { isUtf8 } from "node:buffer";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { lazy } from "@tfwalk/hcl/lazy";
import { parse, parseExpressionAt, type Comment, type Pattern } from "acorn";
import type { LibraryFile } from "../fetch/library-file";
import type { Watchdog } from "../sandbox/watchdog";

export interface LibrarySyntax {
  /** JavaScript, with the lines of the file. */
  readonly code: string;
  /** The JSDoc comment of each function, by its name. */
  readonly comments: ReadonlyMap<string, string>;
}

export interface ParameterSyntax {
  /** A destructured parameter has none. */
  readonly name: string | undefined;
  readonly rest: boolean;
}

const sucrase = lazy(() => require("sucrase") as typeof import("sucrase"));

/** What a comment can be about: `$(function f`, `$(f)`, `function f` or `const f`. Plain comments may come between. */
const SUBJECT = /(?:\s|\/\/.*$)*(\$\s*\(\s*)?(function\s+|const\s+|let\s+|var\s+)?([\p{ID_Continue}$]+)/muy;

export function readSyntax(file: LibraryFile, watchdog: Watchdog): LibrarySyntax {
  // Loaded first, because the time limit is for the library alone.
  const transform = /\.[cm]?ts$/i.test(file.name) ? sucrase().transform : undefined;
  if (!isUtf8(file.bytes)) throw new ValueError(`${file.name} is not UTF-8 text. Save it as UTF-8.`);
  const text = new TextDecoder().decode(file.bytes);
  return watchdog.run(() => {
    try {
      const code = transform?.(text, { transforms: ["typescript"], disableESTransforms: true }).code ?? text;
      const comments: Comment[] = [];
      parse(code, { ecmaVersion: "latest", onComment: comments });
      return { code, comments: commentsBySubject(code, comments) };
    } catch (error) {
      throw syntaxError(file.name, error as ParserError);
    }
  });
}

interface ParserError extends Error {
  readonly loc?: { readonly line: number };
}

function syntaxError(filename: string, { message, loc }: ParserError): ValueError {
  const place = loc === undefined ? filename : `${filename}:${loc.line}`;
  const reason = message.includes("sourceType: module")
    ? "a library cannot import or export; offer a function with $(function name() {})"
    : message.replace(/ \(\d+:\d+\)$/, "");
  return new ValueError(`${place}: SyntaxError: ${reason}`);
}

function commentsBySubject(code: string, comments: readonly Comment[]): Map<string, string> {
  const declared = new Map<string, string>();
  const registered = new Map<string, string>();
  for (const { type, value, end } of comments) {
    if (type !== "Block" || !value.startsWith("*")) continue;
    SUBJECT.lastIndex = end;
    const [, registration, declaration, name] = SUBJECT.exec(code) ?? [];
    if (name === undefined) continue;
    if (registration !== undefined) registered.set(name, `/*${value}*/`);
    else if (declaration !== undefined) declared.set(name, `/*${value}*/`);
  }
  return new Map([...declared, ...registered]);
}

/** `source` is what the function's toString gives. */
export function parametersOf(source: string): ParameterSyntax[] {
  const parameters = parseParameters(source) ?? parseParameters(`function ${source}`);
  if (parameters === undefined) throw new ValueError("its parameters cannot be read; wrap it in a plain function");
  return parameters.map((pattern) => ({ name: nameOf(pattern), rest: pattern.type === "RestElement" }));
}

/** The text of a method is not an expression, and that of a bound or built-in function is not JavaScript. */
function parseParameters(source: string): Pattern[] | undefined {
  try {
    const node = parseExpressionAt(source, 0, { ecmaVersion: "latest" });
    return node.type === "FunctionExpression" || node.type === "ArrowFunctionExpression" ? node.params : undefined;
  } catch {
    return undefined;
  }
}

function nameOf(pattern: Pattern): string | undefined {
  if (pattern.type === "AssignmentPattern") return nameOf(pattern.left);
  if (pattern.type === "RestElement") return nameOf(pattern.argument);
  return pattern.type === "Identifier" ? pattern.name : undefined;
}

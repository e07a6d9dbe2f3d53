import { isUtf8 } from "node:buffer";
import { getLineInfo, type Program, parse, parseExpressionAt, type Comment, type Pattern } from "acorn";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { lazy } from "@tfwalk/hcl/lazy";
import type { LibraryFile } from "../fetch/library-file";
import type { Watchdog } from "../sandbox/watchdog";

export interface LibrarySyntax {
  /** JavaScript, with the lines of the file. */
  readonly code: string;
  /** The JSDoc comment of each function, by its name. The name of an object's member starts with a dot. */
  readonly comments: ReadonlyMap<string, string>;
  /** It used `export`, which `code` has in the form of CommonJS. */
  readonly isModule: boolean;
  /** The names that a script declares at its top with `function` or `var`, which another can declare again. */
  readonly globals: readonly string[];
}

export interface ParameterSyntax {
  /** A destructured parameter has none. */
  readonly name: string | undefined;
  readonly rest: boolean;
}

const sucrase = lazy(() => require("sucrase") as typeof import("sucrase"));

/** What a comment can be about: `$(function f`, `$(f)`, a declaration, an export or a member. Plain comments may come between. */
const SUBJECT =
  /(?:\s|\/\/.*$)*(?:export\s+(?:default\s+)?|(?:module\.)?exports\s*=\s*)?(\$\s*\(\s*)?(function\s+|const\s+|let\s+|var\s+|(?:module\.)?exports\.)?([\p{ID_Continue}$]+)/muy;

export function readSyntax(file: LibraryFile, watchdog: Watchdog): LibrarySyntax {
  if (!isUtf8(file.bytes)) throw new ValueError(`${file.name} is not UTF-8 text. Save it as UTF-8.`);
  const text = new TextDecoder().decode(file.bytes);
  const isTyped = /\.[cm]?ts$/i.test(file.name);
  // Loaded first, because the time limit is for the library alone.
  if (isTyped || /\bexport\b/.test(text)) sucrase();
  const transform = (code: string, kind: "typescript" | "imports"): string =>
    sucrase().transform(code, { transforms: [kind], disableESTransforms: true }).code;
  return watchdog.run(() => {
    try {
      const code = isTyped ? transform(text, "typescript") : text;
      const { program, comments } = parseProgram(code);
      const isModule = program.sourceType === "module";
      const described = { comments: commentsBySubject(code, comments), isModule, globals: globalsOf(program) };
      return { ...described, code: isModule ? transform(code, "imports") : code };
    } catch (error) {
      throw syntaxError(file.name, error as ParserError);
    }
  });
}

function parseProgram(code: string): { program: Program; comments: Comment[] } {
  const parseAs = (sourceType: "script" | "module"): { program: Program; comments: Comment[] } => {
    const comments: Comment[] = [];
    return { program: parse(code, { ecmaVersion: "latest", sourceType, onComment: comments }), comments };
  };
  try {
    return parseAs("script");
  } catch (error) {
    if (!(error as ParserError).message.includes("sourceType: module")) throw error;
  }
  const parsed = parseAs("module");
  const importing = parsed.program.body.find((node) => "source" in node && Boolean(node.source));
  if (importing === undefined) return parsed;
  const message = "a library cannot import; bundle what it needs into one file";
  throw Object.assign(new SyntaxError(message), { loc: getLineInfo(code, importing.start) });
}

function globalsOf({ body }: Program): string[] {
  return body.flatMap((node) => {
    if (node.type === "FunctionDeclaration") return node.id.name;
    const isVar = node.type === "VariableDeclaration" && node.kind === "var";
    // `var shared = shared || {}` is how scripts mean to share a name.
    const fresh = isVar
      ? node.declarations.filter(({ init }) => Boolean(init) && init?.type !== "LogicalExpression")
      : [];
    return fresh.flatMap(({ id }) => nameOf(id) ?? []);
  });
}

interface ParserError extends Error {
  readonly loc?: { readonly line: number };
}

function syntaxError(filename: string, { message, loc }: ParserError): ValueError {
  const place = loc === undefined ? filename : `${filename}:${loc.line}`;
  return new ValueError(`${place}: SyntaxError: ${message.replace(/ \(\d+:\d+\)$/, "")}`);
}

function commentsBySubject(code: string, comments: readonly Comment[]): Map<string, string> {
  const members = new Map<string, string>();
  const declared = new Map<string, string>();
  const registered = new Map<string, string>();
  for (const { type, value, end } of comments) {
    if (type !== "Block" || !value.startsWith("*")) continue;
    SUBJECT.lastIndex = end;
    const [, registration, declaration, name] = SUBJECT.exec(code) ?? [];
    if (name === undefined) continue;
    if (registration !== undefined) registered.set(name, `/*${value}*/`);
    else if (declaration !== undefined) declared.set(name, `/*${value}*/`);
    else members.set(`.${name}`, `/*${value}*/`);
  }
  return new Map([...members, ...declared, ...registered]);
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

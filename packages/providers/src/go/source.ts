/** An exported function, as far as reflection cannot tell of it. */
export interface GoDeclaration {
  readonly name: string;
  readonly comment: string;
  /** Empty where the parameters have no names. */
  readonly parameters: readonly string[];
  readonly isGeneric: boolean;
}

export interface GoSource {
  /** The file as a package named `library`, with the same lines. */
  readonly code: string;
  readonly functions: readonly GoDeclaration[];
  /** What it uses that gives the same answer on every call in the sandbox, such as `time.Now`. */
  readonly frozen: readonly string[];
}

const COMMENT_OR_LITERAL = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|`[^`]*`?/g;
const FUNCTION = /(?<![\p{L}\p{N}_])func\s+(\p{Lu}[\p{L}\p{N}_]*)\s*([([])/gu;

/** Finds the exported functions of a Go file. The compiler, which reads it next, reports any error in it. */
export function readGoSource(text: string): GoSource {
  const literals: string[] = [];
  const bare = text.replace(COMMENT_OR_LITERAL, (found) => {
    literals.push(found);
    return found.replace(/[^\n]/g, " ");
  });
  const functions = Array.from(bare.matchAll(FUNCTION), ({ 0: head, 1: name = "", 2: opener, index }) => ({
    name,
    comment: commentBefore(text, index),
    parameters: opener === "(" ? parameterNames(bare, index + head.length) : [],
    isGeneric: opener === "[",
  }));
  const clause = /\bpackage\s+([\p{L}\p{N}_]+)/du.exec(bare)?.indices?.[1];
  const frozen = [
    ...(/\btime\.(Now|Since|Until)\b/.exec(bare)?.slice(0, 1) ?? []),
    ...literals.filter((literal) => /^"math\/rand(\/v2)?"$/.test(literal)).map((literal) => literal.slice(1, -1)),
  ];
  // A build constraint, such as `ignore`, is there for the user's own tools.
  const code =
    clause === undefined
      ? text
      : `${text.slice(0, clause[0]).replace(/^\/\/go:build.*/gm, "")}library${text.slice(clause[1])}`;
  return { code, functions, frozen };
}

/** The `//` lines or the block comment directly above a declaration. */
function commentBefore(text: string, offset: number): string {
  const lines: string[] = [];
  let isInBlock = false;
  for (let end = text.lastIndexOf("\n", offset); end > 0;) {
    const start = text.lastIndexOf("\n", end - 1);
    const line = text.slice(start + 1, end).trim();
    isInBlock ||= line.endsWith("*/") && !line.startsWith("//");
    if (!isInBlock && !line.startsWith("//")) break;
    if (!line.startsWith("//go:")) lines.push(line.replace(/^(\/\/|\/\*+|\*(?!\/)) ?|\s*\*\/$/g, ""));
    if (isInBlock && line.includes("/*")) break;
    end = start;
  }
  return lines.reverse().join("\n").trim();
}

/** `start` is just after the parenthesis that opens the list. */
function parameterNames(bare: string, start: number): string[] {
  const items = [""];
  for (let [at, depth] = [start, 0]; at < bare.length; at++) {
    const character = bare.charAt(at);
    if ("([{".includes(character)) depth++;
    else if (")]}".includes(character) && --depth < 0) break;
    if (character === "," && depth === 0) items.push("");
    else items.push(`${items.pop() ?? ""}${character}`);
  }
  const written = items.map((item) => item.trim()).filter((item) => item !== "");
  // Go names all parameters or none, and the last named one has its type after it.
  const areNamed = /^(?!(map|struct|interface|func|chan)\b)[\p{L}\p{N}_]+(\s+\S|[[*]|\.\.\.)/u.test(
    written.at(-1) ?? "",
  );
  return areNamed ? written.map((item) => /^[\p{L}\p{N}_]*/u.exec(item)?.[0] ?? "") : [];
}

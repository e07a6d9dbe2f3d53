import { ValueError } from "../diagnostics/failure";
import type { CallContext } from "./define";
import { compilePattern } from "./pattern";

/** What stands between two slashes. */
export type Segment =
  | { readonly kind: "name"; readonly name: string }
  | { readonly kind: "wildcard"; readonly matches: (name: string) => boolean }
  | { readonly kind: "any-depth" };

/** An escaped character, a class, or one character. */
const TOKEN = /\\.|\[(?:\\.|[^\\\]])*\]?|./gsu;
const CLASS = /^\[([!^]?)((?:\\.|[^\\\]])*)\]$/su;
const CLASS_MEMBER = /\\?(.)(?:-\\?(.))?/gsu;

/** One list of segments for each way to choose from the pattern's `{a,b}` groups. */
export function parseGlob(pattern: string, context: CallContext): Segment[][] {
  return expandChoices(pattern.match(TOKEN) ?? [], context).map((tokens) => {
    const segments: string[][] = [[]];
    for (const token of tokens) {
      if (token === "/") segments.push([]);
      else segments.at(-1)?.push(token);
    }
    const parsed = segments.map(parseSegment);
    // A final `**` means what is below a folder, so it does not match a file of the folder's name.
    return parsed.at(-1)?.kind === "any-depth" ? [...parsed, { kind: "wildcard", matches: () => true }] : parsed;
  });
}

function expandChoices(tokens: readonly string[], context: CallContext): string[][] {
  const open: { before: string[][]; choices: string[][] }[] = [];
  let current: string[][] = [[]];
  for (const [index, token] of tokens.entries()) {
    const group = open.at(-1);
    context.spend(current.length);
    if (token === "{") {
      open.push({ before: current, choices: [] });
      current = [[]];
    } else if (token === "," && group !== undefined) {
      for (const choice of current) group.choices.push(choice);
      current = [[]];
    } else if (token === "}") {
      if (group === undefined) throw malformed("a } has no {");
      const isEmptyChoice = tokens[index - 1] === "," || tokens[index - 1] === "{";
      // OpenTofu passes over an empty last choice: `y{,a}ml` has two spellings, and `y{a,}ml` one.
      const choices = group.choices.concat(isEmptyChoice ? [] : current);
      context.spend(group.before.length * choices.length * tokens.length);
      current = group.before.flatMap((start) => choices.map((choice) => start.concat(choice)));
      open.pop();
    } else for (const choice of current) choice.push(token);
  }
  if (open.length > 0) throw malformed("a { has no }");
  return current;
}

function parseSegment(tokens: readonly string[]): Segment {
  if (tokens.includes("\\")) throw malformed("it ends in a backslash");
  if (tokens.join("") === "**") return { kind: "any-depth" };
  if (!tokens.some((token) => /^[*?[]/.test(token))) return { kind: "name", name: tokens.map(unescaped).join("") };
  // RE2 keeps a row of stars linear, where the regular expression of a glob library backtracks.
  const pattern = compilePattern(`(?s)^${tokens.map(toRegex).join("")}$`);
  return { kind: "wildcard", matches: (name) => pattern.searcher(name)(0) !== undefined };
}

function unescaped(token: string): string {
  return token.startsWith("\\") ? token.slice(1) : token;
}

function toRegex(token: string): string {
  if (token === "*") return ".*";
  if (token === "?") return ".";
  if (!token.startsWith("[")) return literal(unescaped(token));
  const [, negation, members = ""] = CLASS.exec(token) ?? [];
  if (members === "") throw malformed("a [ needs at least one character and a ]");
  const ranges = members.replace(CLASS_MEMBER, (_, low: string, high: string | undefined) =>
    high === undefined || high < low ? literal(low) : `${literal(low)}-${literal(high)}`,
  );
  return `[${negation === "" ? "" : "^"}${ranges}]`;
}

function literal(character: string): string {
  return `\\x{${(character.codePointAt(0) ?? 0).toString(16)}}`;
}

function malformed(cause: string): ValueError {
  return new ValueError(`the pattern is malformed: ${cause}`);
}

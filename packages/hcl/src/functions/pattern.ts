import { ValueError } from "../diagnostics/failure";
import { lazy } from "../lazy";
import { boundedCache } from "./bounded-cache";

export interface Match {
  readonly start: number;
  readonly end: number;
  /** The whole match, then each group; null for a group that took no part. */
  readonly groups: readonly (string | null)[];
}

export interface Pattern {
  /** The name of each group, from the first; undefined where it has none. Names may repeat. */
  readonly names: readonly (string | undefined)[];
  /** Gives a search of `text` for the first match at or after a position. */
  searcher(text: string): (from: number) => Match | undefined;
}

const re2js = lazy(() => require("re2js") as typeof import("re2js"));

// A row of plain characters and ASCII classes, each with a small fixed count, perhaps anchored. It means the same
// to JavaScript, has nothing to backtrack over, and spares a run the time that re2js takes to load and warm up.
const CLASS = String.raw`\[\^?(?:a-z|A-Z|0-9|a-f|A-F|[\w .,:/@])+-?\]`;
const FIXED_ROW = new RegExp(String.raw`^\^?(?:(?:[\w ,:/@=-]|\\[dw.]|${CLASS})(?:\{[1-9]\d?\})?){1,16}\$?$`);
const LONGEST_FIXED_ROW = 128;

/** The start of a capturing group, or else a quotation, escape or class, in which a parenthesis starts none. */
const GROUP_OR_LITERAL = /\(\?P?<(\w+)>(?!\?)|\((?!\?)|\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*/gs;

/** Compiles RE2 syntax. Throws a ValueError that does not quote the pattern, which may be a secret. */
export const compilePattern = boundedCache((source): Pattern =>
  source.length <= LONGEST_FIXED_ROW && FIXED_ROW.test(source) ? nativePattern(source) : re2Pattern(source),
);

function nativePattern(source: string): Pattern {
  const compiled = new RegExp(source, "gu");
  return {
    names: [],
    searcher: (text) => (from) => {
      compiled.lastIndex = from;
      const found = compiled.exec(text);
      return found === null ? undefined : { start: found.index, end: compiled.lastIndex, groups: found };
    },
  };
}

function re2Pattern(source: string): Pattern {
  // re2js refuses a repeated name, which OpenTofu allows, so the names are kept from it.
  const names: (string | undefined)[] = [];
  const nameless = source.replace(GROUP_OR_LITERAL, (token: string, name: string | undefined) => {
    if (!token.startsWith("(")) return token;
    names.push(name);
    return "(";
  });
  const compiled = compileRe2(nameless);
  return {
    names,
    searcher(text) {
      const matcher = compiled.matcher(text);
      return (from) => {
        if (!matcher.find(from)) return undefined;
        const groups = Array.from({ length: names.length + 1 }, (_, group) => matcher.group(group));
        return { start: matcher.start(), end: matcher.end(), groups };
      };
    },
  };
}

function compileRe2(source: string): import("re2js").RE2JS {
  const { RE2JS, RE2JSSyntaxException } = re2js();
  try {
    return RE2JS.compile(source);
  } catch (error) {
    if (!(error instanceof RE2JSSyntaxException)) throw error;
    throw new ValueError(`the pattern is not a valid RE2 regular expression: ${error.getDescription()}`);
  }
}

/** The matches that do not overlap, less any empty one that directly follows another match. */
export function* allMatches(pattern: Pattern, text: string): Generator<Match> {
  const search = pattern.searcher(text);
  let previousEnd = -1;
  for (let from = 0; from <= text.length;) {
    const match = search(from);
    if (match === undefined) return;
    if (match.end > previousEnd) yield match;
    previousEnd = from = match.end;
    if (match.start === match.end) from += (text.codePointAt(from) ?? 0) > 0xffff ? 2 : 1;
  }
}

import { ValueError } from "../diagnostics/failure";
import { lazy } from "../lazy";
import { dynamicType, listType, stringType, type Type } from "../values/type";
import { listValue, nullValue, objectValue, stringValue, tupleValue, type Value } from "../values/value";
import { blaming } from "./arguments";
import { defineFunction, parameter, type CallContext, type HclFunction } from "./define";
import { allMatches, compilePattern, type Match, type Pattern } from "./pattern";
import { countOccurrences } from "./string";

/** Literal text, or the numbers of some groups, of which the first that took part is used. */
type Replacement = readonly (string | readonly number[])[];

const groupReference = lazy(() => new RegExp(String.raw`(\$\$|\$[\p{L}\p{Nd}_]+|\$\{[\p{L}\p{Nd}_]+\})`, "u"));
const GROUP_NUMBER = /^(?:0|[1-9]\d{0,8})$/;

function capturingPattern(source: string): Pattern {
  const pattern = blaming(0, () => compilePattern(source));
  if (pattern.names.includes(undefined) && pattern.names.some((name) => name !== undefined)) {
    throw new ValueError("either name every group or none; (?:...) groups without capturing", 0);
  }
  return pattern;
}

function matchType([source]: readonly Value[]): Type {
  return source?.kind === "string" ? captureType(capturingPattern(source.value)) : dynamicType;
}

function captureType(pattern: Pattern): Type {
  return captures(pattern, ["", ...pattern.names.map(() => "")]).type;
}

function captures({ names }: Pattern, groups: Match["groups"]): Value {
  if (names.length === 0) return captured(groups[0]);
  if (names[0] === undefined) return tupleValue(groups.slice(1).map(captured));
  return objectValue(new Map(names.map((name = "", index) => [name, captured(groups[index + 1])])));
}

function captured(text: string | null | undefined): Value {
  return typeof text === "string" ? stringValue(text) : nullValue(stringType);
}

function parseReplacement(template: string, { names }: Pattern): Replacement {
  if (!template.includes("$")) return [template];
  return template.split(groupReference()).map((piece, index) => {
    if (index % 2 === 0) return piece;
    if (piece === "$$") return "$";
    const name = piece.startsWith("${") ? piece.slice(2, -1) : piece.slice(1);
    if (GROUP_NUMBER.test(name)) return [Number(name)];
    return names.flatMap((other, group) => (other === name ? [group + 1] : []));
  });
}

function replacePattern(text: string, pattern: Pattern, template: string, context: CallContext): string {
  const replacement = parseReplacement(template, pattern);
  let result = "";
  let copied = 0;
  for (const { start, end, groups } of allMatches(pattern, text)) {
    context.spend(replacement.length);
    result += text.slice(copied, start);
    copied = end;
    for (const piece of replacement) {
      const addition =
        typeof piece === "string" ? piece : (piece.map((group) => groups[group]).find((part) => part !== null) ?? "");
      context.reserve(result.length + addition.length);
      result += addition;
    }
  }
  return result + text.slice(copied);
}

function replaceText(text: string, search: string, replacement: string, context: CallContext): string {
  if (replacement.length > search.length) {
    const count = search === "" ? text.length + 1 : countOccurrences(text, search);
    context.reserve(text.length + count * (replacement.length - search.length));
  }
  return text.replaceAll(search === "" ? /(?:)/gu : search, () => replacement);
}

const regex = defineFunction({
  description: "Gives the first match of a regular expression, or its groups.",
  parameters: [parameter("pattern", stringType), parameter("text", stringType)],
  returns: matchType,
  run: (source, text) => {
    const pattern = capturingPattern(source);
    const match = pattern.searcher(text)(0);
    if (match === undefined) throw new ValueError("the pattern matches no part of the string; regexall() allows that");
    return captures(pattern, match.groups);
  },
});

const regexall = defineFunction({
  description: "Lists every match of a regular expression, or the groups of each.",
  parameters: [parameter("pattern", stringType), parameter("text", stringType)],
  returns: (args) => listType(matchType(args)),
  run: (source, text, context) => {
    const pattern = capturingPattern(source);
    const items: Value[] = [];
    let size = 0;
    for (const match of allMatches(pattern, text)) {
      const item = captures(pattern, match.groups);
      size += item.size;
      context.spend(1);
      context.reserve(size);
      items.push(item);
    }
    return listValue(captureType(pattern), items);
  },
});

const replace = defineFunction({
  description: "Replaces each copy of a string, or each match of a regular expression written between slashes.",
  parameters: [parameter("text", stringType), parameter("search", stringType), parameter("replacement", stringType)],
  returns: stringType,
  run: (text, search, replacement, context) =>
    search.length > 1 && search.startsWith("/") && search.endsWith("/")
      ? replacePattern(text, compilePattern(search.slice(1, -1)), replacement, context)
      : replaceText(text, search, replacement, context),
});

export const regexFunctions: Readonly<Record<string, HclFunction>> = { regex, regexall, replace };

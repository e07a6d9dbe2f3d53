import { ValueError } from "../diagnostics/failure";
import { PART_SIZE } from "../values/summary";
import { boolType, listType, numberType, stringType } from "../values/type";
import { listValue, stringValue } from "../values/value";
import { textsOf, unknownResult, wholeNumber } from "./arguments";
import { defineFunction, parameter, type HclFunction } from "./define";
import { countGraphemes, sliceGraphemes, splitGraphemes } from "./graphemes";
import { toLower, toTitle, toUpper } from "./letter-case";

const WHITE_SPACE = new Set(
  "\t\n\v\f\r \u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000",
);
const LINE_BREAKS = new Set("\r\n");

function textFunction(description: string, run: (text: string) => string): HclFunction {
  return defineFunction({ description, parameters: [parameter("text", stringType)], returns: stringType, run });
}

// A loop, because a pattern anchored at the end takes quadratic time on a long run in the middle.
function trimEnd(text: string, unwanted: ReadonlySet<string>): string {
  let end = text.length;
  while (end > 0) {
    const start = (text.codePointAt(end - 2) ?? 0) > 0xffff ? end - 2 : end - 1;
    if (!unwanted.has(text.slice(start, end))) break;
    end = start;
  }
  return text.slice(0, end);
}

function trimEnds(text: string, unwanted: ReadonlySet<string>): string {
  let start = 0;
  for (const character of text) {
    if (!unwanted.has(character)) break;
    start += character.length;
  }
  return trimEnd(text.slice(start), unwanted);
}

/** `part` must not be empty. */
export function countOccurrences(text: string, part: string): number {
  let count = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) count++;
  return count;
}

const trim = defineFunction({
  description: "Drops the given characters from both ends of a string.",
  parameters: [parameter("text", stringType), parameter("characters", stringType)],
  returns: stringType,
  run: (text, characters) => trimEnds(text, new Set(characters)),
});

const trimprefix = defineFunction({
  description: "Drops one copy of a prefix from the start of a string.",
  parameters: [parameter("text", stringType), parameter("prefix", stringType)],
  returns: stringType,
  run: (text, prefix) => (text.startsWith(prefix) ? text.slice(prefix.length) : text),
});

const trimsuffix = defineFunction({
  description: "Drops one copy of a suffix from the end of a string.",
  parameters: [parameter("text", stringType), parameter("suffix", stringType)],
  returns: stringType,
  run: (text, suffix) => (text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text),
});

const startswith = defineFunction({
  description: "Tells whether a string starts with a prefix.",
  parameters: [parameter("text", stringType, { unknown: "anywhere" }), parameter("prefix", stringType)],
  returns: boolType,
  run: (text, prefix) => {
    if (text.kind === "string") return text.value.startsWith(prefix);
    const known = text.kind === "unknown" ? (text.refinements.prefix ?? "") : "";
    const isDecided = Buffer.byteLength(known) >= Buffer.byteLength(prefix);
    return isDecided ? known.startsWith(prefix) : unknownResult(boolType, [text]);
  },
});

const endswith = defineFunction({
  description: "Tells whether a string ends with a suffix.",
  parameters: [parameter("text", stringType), parameter("suffix", stringType)],
  returns: boolType,
  run: (text, suffix) => text.endsWith(suffix),
});

const strcontains = defineFunction({
  description: "Tells whether a string holds another.",
  parameters: [parameter("text", stringType), parameter("part", stringType)],
  returns: boolType,
  run: (text, part) => text.includes(part),
});

const substr = defineFunction({
  description: "Takes characters from a string. A negative offset counts from the end, and length -1 takes the rest.",
  parameters: [parameter("text", stringType), parameter("offset", numberType), parameter("length", numberType)],
  returns: stringType,
  run: (text, offsetArgument, lengthArgument) => {
    const offset = wholeNumber(offsetArgument);
    const length = wholeNumber(lengthArgument);
    const start = offset < 0 ? Math.max(0, countGraphemes(text) + offset) : offset;
    const takesRest = length < 0 || (length === 0 && offset < 0);
    return sliceGraphemes(text, start, takesRest ? Infinity : start + length);
  },
});

const indent = defineFunction({
  description: "Adds spaces to the start of each line but the first.",
  parameters: [parameter("spaces", numberType), parameter("text", stringType)],
  returns: stringType,
  run: (spaces, text, context) => {
    const width = wholeNumber(spaces);
    if (width < 0) throw new ValueError("the number of spaces must not be negative");
    const breaks = countOccurrences(text, "\n");
    context.reserve(text.length + breaks * width);
    return breaks === 0 ? text : text.replaceAll("\n", `\n${" ".repeat(width)}`);
  },
});

const join = defineFunction({
  description: "Joins the strings of one or more lists, with a separator between them.",
  parameters: [parameter("separator", stringType)],
  variadic: parameter("lists", listType(stringType)),
  returns: stringType,
  run: (separator, lists, context) => {
    if (lists.length === 0) throw new ValueError("a list must follow the separator");
    const groups = lists.map((list, index) => textsOf(list.items, index + 1));
    const texts = groups.length === 1 ? (groups[0] as string[]) : groups.flat();
    context.reserve(texts.reduce((size, text) => size + text.length, (texts.length - 1) * separator.length));
    return texts.join(separator);
  },
});

const split = defineFunction({
  description: "Cuts a string at each copy of a separator.",
  parameters: [parameter("separator", stringType), parameter("text", stringType)],
  returns: listType(stringType),
  run: (separator, text, context) => {
    const cuts = separator === "" ? text.length : countOccurrences(text, separator);
    context.reserve(text.length + cuts * (PART_SIZE - separator.length));
    context.spend(cuts);
    const parts = separator === "" ? Array.from(text) : text.split(separator);
    return listValue(stringType, parts.map(stringValue));
  },
});

export const stringFunctions: Readonly<Record<string, HclFunction>> = {
  chomp: textFunction("Drops the line breaks at the end of a string.", (text) => trimEnd(text, LINE_BREAKS)),
  endswith,
  indent,
  join,
  lower: textFunction("Makes each letter small.", toLower),
  split,
  startswith,
  strcontains,
  strrev: textFunction("Reverses the characters of a string.", (text) => splitGraphemes(text).reverse().join("")),
  substr,
  title: textFunction("Makes the first letter of each word a capital.", toTitle),
  trim,
  trimprefix,
  trimspace: textFunction("Drops white space from both ends of a string.", (text) => trimEnds(text, WHITE_SPACE)),
  trimsuffix,
  upper: textFunction("Makes each letter a capital.", toUpper),
};

import { lazy } from "../lazy";
import { valueKey } from "./equality";
import { unmarkDeep } from "./marking";
import { INEXACT, NO_MARKS } from "./marks";
import { compareNumbers, toDouble } from "./number";
import { PLAIN, unicodeEscape, UNPRINTABLE } from "./quote";
import { compareText } from "./text";
import { setType, type Type } from "./type";
import { SequenceValue, type Value } from "./value";

/** The items must have the type `element` already. Their marks move to the set, since they decide what is in it. */
export function setValue(element: Type, items: readonly Value[]): SequenceValue {
  let marks = NO_MARKS;
  const seen = new Set<string>();
  const distinct: Value[] = [];
  for (const item of items) {
    marks |= item.deepMarks;
    // Two unknowns may yet differ, so each stays.
    if (item.whollyKnown) {
      const key = valueKey(item);
      if (seen.has(key)) continue;
      seen.add(key);
    }
    distinct.push(unmarkDeep(item));
  }
  return new SequenceValue("set", inSetOrder(distinct), setType(element), marks & ~INEXACT);
}

function inSetOrder(items: readonly Value[]): Value[] {
  return items
    .map((item) => ({ item, text: item.kind === "string" ? item.value : sortText(item) }))
    .sort((left, right) => compareKinds(left.item, right.item) || compareText(left.text, right.text))
    .map(({ item }) => item);
}

function compareKinds(left: Value, right: Value): number {
  if (left.kind === "number" && right.kind === "number") return compareNumbers(left.value, right.value);
  return rank(left) - rank(right);
}

function rank({ kind }: Value): number {
  if (kind === "null") return 2;
  return kind === "unknown" ? 1 : 0;
}

/** OpenTofu orders compound elements by this spelling of them, so every character of it matters. */
function sortText(value: Value): string {
  switch (value.kind) {
    case "unknown":
      return "?";
    case "null":
      return "~";
    case "bool":
      return value.value ? "T" : "F";
    case "number":
      return tenDigits(toDouble(value.value));
    case "string":
      return stringText(value.value);
    case "list":
    case "set":
      return `[${partsText(value.items)}]`;
    case "tuple":
      return `<${partsText(value.items)}>`;
    case "object":
      return `<${partsText([...value.entries.values()])}>`;
    case "map":
      return `{${[...value.entries].map(([key, entry]) => `${stringText(key)}:${sortText(entry)};`).join("")}}`;
  }
}

function partsText(parts: readonly Value[]): string {
  return parts.map((part) => `${sortText(part)};`).join("");
}

function tenDigits(number: number): string {
  if (Number.isInteger(number) && Math.abs(number) < 1e10) return String(number);
  const short = Number(number.toPrecision(10));
  if (Math.abs(short) >= 1e-4 && Math.abs(short) < 1e10) return String(short);
  return short.toExponential().replace(/(?<=e[+-])\d$/, "0$&");
}

const needsEscape = lazy(() => new RegExp(String.raw`["\\]|${UNPRINTABLE}`, "gu"));
const ESCAPED = '\x07\b\f\n\r\t\v"\\';
const ESCAPE_LETTERS = 'abfnrtv"\\';

function stringText(text: string): string {
  if (PLAIN.test(text)) return `"${text}"`;
  const escaped = text.replace(needsEscape(), (character) => {
    if (ESCAPED.includes(character)) return `\\${ESCAPE_LETTERS.charAt(ESCAPED.indexOf(character))}`;
    return character < "\x80" ? unicodeEscape(character).replace("u00", "x") : unicodeEscape(character);
  });
  return `"${escaped}"`;
}

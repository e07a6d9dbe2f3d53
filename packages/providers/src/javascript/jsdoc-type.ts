import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { normalise } from "@tfwalk/hcl/values/text";
import {
  boolType,
  dynamicType,
  listType,
  mapType,
  numberType,
  objectType,
  setType,
  stringType,
  tupleType,
  type Type,
} from "@tfwalk/hcl/values/type";

const MAX_DEPTH = 64;
const PRIMITIVES = new Map<string, Type>([
  ["string", stringType],
  ["number", numberType],
  ["boolean", boolType],
]);

/** The type between the braces of a JSDoc tag. One that is not recognised is dynamic; one that cannot be throws. */
export function typeFromJsDoc(text: string): Type {
  const type = parseType(text, 0);
  if (type.kind === "tuple")
    throw new ValueError(`{${text}} is a tuple, which only a part of a type can be; use {any}`);
  return type;
}

function parseType(untrimmed: string, depth: number): Type {
  const text = untrimmed.trim();
  if (depth > MAX_DEPTH) throw new ValueError(`a type has more than ${MAX_DEPTH} levels; use {any}`);
  if (splitOutsideBrackets(text, "|").length > 1) {
    throw new ValueError(`{${text}} is a union, which OpenTofu has no type for; use one type, or {any}`);
  }
  const part = (start: number, end: number): Type => parseType(text.slice(start, end), depth + 1);
  if (text.endsWith("[]")) return listType(part(0, -2));
  if (encloses(text, "(", ")")) return part(1, -1);
  if (encloses(text, "Set<", ">")) return setType(part(4, -1));
  if (encloses(text, "Map<", ">")) return mapType(part(4, -1));
  if (encloses(text, "{", "}")) return parseMembers(text.slice(1, -1), depth + 1);
  if (encloses(text, "[", "]")) {
    return tupleType(splitOutsideBrackets(text.slice(1, -1), ",").map((element) => parseType(element, depth + 1)));
  }
  return PRIMITIVES.get(text) ?? dynamicType;
}

function parseMembers(text: string, depth: number): Type {
  const members = splitOutsideBrackets(text, ";,");
  const attributes = new Map<string, Type>();
  for (const member of members) {
    const [key = "", type, extra] = splitOutsideBrackets(member, ":");
    if (type === undefined || extra !== undefined) return dynamicType;
    if (members.length === 1 && /^\[\s*\w+\s*:\s*string\s*\]$/.test(key)) return mapType(parseType(type, depth));
    const [, bare, , quoted] = /^(?:([\p{ID_Continue}$-]+)|(["'])(.*)\2)$/u.exec(key) ?? [];
    const name = bare ?? quoted;
    if (name === undefined) return dynamicType;
    attributes.set(normalise(name), parseType(type, depth));
  }
  return members.length === 0 ? dynamicType : objectType(attributes);
}

function encloses(text: string, opener: string, closer: string): boolean {
  return text.startsWith(opener) && text.endsWith(closer);
}

/** The parts are trimmed, and empty ones are dropped. */
function splitOutsideBrackets(text: string, separators: string): string[] {
  const parts: string[] = [];
  let depth = 0;
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if ("<([{".includes(character)) depth++;
    else if (">)]}".includes(character)) depth--;
    else if (depth === 0 && separators.includes(character)) {
      parts.push(text.slice(start, at));
      start = at + 1;
    }
  }
  return [...parts, text.slice(start)].map((part) => part.trim()).filter((part) => part !== "");
}

import { AccessError, getIndex } from "@tfwalk/hcl/eval/access";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { mapEntries } from "@tfwalk/hcl/values/parts";
import { quote } from "@tfwalk/hcl/values/quote";
import {
  isMapping,
  isSequence,
  nullValue,
  numberValue,
  objectValue,
  stringValue,
  tupleValue,
  type Value,
} from "@tfwalk/hcl/values/value";

/** Stands for every element, or for one whose key is unknown or secret. */
export const EVERY = Symbol("every element");
/** Ends a path of which only the keys or the length are used. */
export const KEYS = Symbol("the keys");

export type PathStep = string | number | typeof EVERY | typeof KEYS;

/** The part of a value that is used. The empty path is all of it. */
export type Path = readonly PathStep[];

export function isKey(step: PathStep | undefined): step is string | number {
  return typeof step === "string" || typeof step === "number";
}

export function formatPath(path: Path): string {
  const format = (step: PathStep): string => {
    if (!isKey(step)) return step === EVERY ? "[*]" : "";
    return typeof step === "number" ? `[${step}]` : /^[a-z_][\w-]*$/i.test(step) ? `.${step}` : `[${quote(step)}]`;
  };
  return path.map(format).join("");
}

/** The part at as much of `path` as the value has. A set has no keys but its elements, so it is used whole. */
export function deepestPart(whole: Value, path: Path): { readonly value: Value; readonly path: Path } {
  for (let length = path.length; length > 0; length--) {
    const value = partAt(whole, path.slice(0, length));
    if (value !== undefined && !(path[length - 1] === KEYS && value.type.kind === "set"))
      return { value, path: path.slice(0, length) };
  }
  return { value: whole, path: [] };
}

export function partAt(value: Value, [step, ...rest]: Path): Value | undefined {
  if (step === undefined || step === KEYS) return value;
  if (step === EVERY) {
    const partOf = (element: Value): Value => partAt(element, rest) ?? nullValue();
    if (isSequence(value)) return withMarks(tupleValue(value.items.map(partOf)), value.marks);
    if (isMapping(value)) return withMarks(objectValue(mapEntries(value.entries, partOf)), value.marks);
    return value.kind === "unknown" ? value : undefined;
  }
  try {
    return partAt(getIndex(value, typeof step === "number" ? numberValue(step) : stringValue(step)), rest);
  } catch (thrown) {
    if (thrown instanceof AccessError) return undefined;
    throw thrown;
  }
}

/** Whether what `path` uses of its part is known. */
export function isSettled(part: Value, path: Path): boolean {
  return path.at(-1) === KEYS && !path.includes(EVERY) ? part.kind !== "unknown" : part.whollyKnown;
}

import { hash as digest } from "node:crypto";
import { changeParts } from "@tfwalk/core/schemas/parts";
import { isLikelySecret } from "@tfwalk/core/state/likely-secrets";
import { isIdentifier } from "@tfwalk/hcl/syntax/identifier";
import { valueKey } from "@tfwalk/hcl/values/identical";
import { NO_MARKS, SECRET, type Marks } from "@tfwalk/hcl/values/marks";
import type { Origin } from "@tfwalk/hcl/values/origin";
import { quote } from "@tfwalk/hcl/values/quote";
import { dynamicType } from "@tfwalk/hcl/values/type";
import {
  isMapping,
  isSequence,
  NO_REFINEMENTS,
  numberValue,
  stringValue,
  UnknownValue,
  type Value,
} from "@tfwalk/hcl/values/value";
import { patternsOfValue } from "../evaluation/patterns";
import { entriesOf, itemsOf, textOf } from "../evaluation/values";

// To compare two revisions, each unknown needs a fingerprint: what it is computed from, and how. That is its term. It
// rides on the unknown's origin, which the language's own operations hand on when they only move a value about.

/** An attribute of an instance, a module that cannot be seen, or a data source, by its address after any move. */
export interface Reading {
  readonly address: string;
  /** Undefined where all of it is read. */
  readonly attribute: string | undefined;
}

/** It stands for the files behind a call that could not be evaluated, such as `file` with an unknown path. */
export const UNREAD_FILES: Reading = { address: "(files)", attribute: undefined };

export interface Term {
  /** Two unknowns with the same key are the same, unless something that they read changes. It is never shown. */
  readonly key: string;
  /** As an expression, for people. */
  readonly text: string;
  readonly operator: string;
  readonly operands: readonly Value[];
  readonly readings: ReadonlySet<Reading>;
  /** The marks of the secrets that its text would give away. */
  readonly secrecy: Marks;
  /** For a whole instance, whose attributes are read one by one. */
  readonly instance?: string | undefined;
  /** That instance is a module whose files cannot be seen. */
  readonly isModule?: boolean | undefined;
  /** For text with unknown parts, those parts in order. */
  readonly pieces?: readonly Value[] | undefined;
  /** For JSON or YAML text, what it encodes. */
  readonly encoded?: { readonly format: "json" | "yaml"; readonly value: Value } | undefined;
}

export interface Recipe extends Pick<
  Term,
  "operator" | "operands" | "text" | "instance" | "isModule" | "pieces" | "encoded"
> {
  /** In place of those of the operands. */
  readonly readings?: ReadonlySet<Reading> | undefined;
  /** Gives the unknown its type, marks and refinements. */
  readonly like?: Value | undefined;
}

const LONGEST_TEXT = 200;
const NO_READINGS: ReadonlySet<Reading> = new Set();
const terms = new WeakMap<Origin, Term>();
const keys = new WeakMap<Value, string>();
let strangers = 0;

/** A new unknown, which is `operator` applied to `operands`. */
export function computed({ operator, operands, like, text, readings, ...more }: Recipe): Value {
  const secrecy = secrecyOf(operands);
  const key = hash([operator, ...operands.map(keyOf)]);
  const shown = text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
  const origin = {
    subject: secrecy === NO_MARKS ? shown : "a sensitive value",
    reason: "is not known before the apply",
    offline: true,
  };
  terms.set(origin, {
    ...more,
    operator,
    operands,
    key,
    text: shown,
    readings: readings ?? readingsOf(...operands),
    secrecy,
  });
  const model = like?.kind === "unknown" ? like : undefined;
  return new UnknownValue(
    model?.type ?? dynamicType,
    origin,
    model?.refinements ?? NO_REFINEMENTS,
    model?.marks ?? NO_MARKS,
  );
}

export function termOf(value: Value): Term | undefined {
  return value.kind === "unknown" && value.origin !== undefined ? terms.get(value.origin) : undefined;
}

/** Gives each unknown part of a value the term of that part of `whole`. */
export function asPartsOf(whole: Value, value: Value): Value {
  if (value.whollyKnown) return value;
  if (value.kind === "unknown") return restamped(whole, value);
  return changeParts(value, (part, key) =>
    part.whollyKnown
      ? part
      : asPartsOf(partOf(whole, typeof key === "number" ? numberValue(key) : stringValue(key)), part),
  );
}

/** `source[key]`, where either is unknown. */
export function partOf(source: Value, key: Value, like?: Value): Value {
  const name = textOf(key);
  const address = termOf(source)?.instance;
  const readings =
    address !== undefined && name !== undefined ? withReading(termOf(source), { address, attribute: name }) : undefined;
  const step = name !== undefined && isIdentifier(name) ? `.${name}` : `[${describeValue(key)}]`;
  return computed({ operator: "part", operands: [source, key], text: describeValue(source) + step, readings, like });
}

export function readingsOf(...values: readonly Value[]): ReadonlySet<Reading> {
  const sets = new Set<ReadonlySet<Reading>>();
  const pending = new Set(values);
  for (const value of pending) {
    if (value.whollyKnown) continue;
    const own = termOf(value)?.readings;
    if (own !== undefined && own.size > 0) sets.add(own);
    if (value.kind !== "unknown")
      for (const part of [...itemsOf(value), ...entriesOf(value).values()]) pending.add(part);
  }
  const [first = NO_READINGS] = sets;
  return sets.size <= 1 ? first : new Set([...sets].flatMap((set) => [...set]));
}

/** The same for two values that differ only in the kinds of their collections, which a conversion would settle. */
export function keyOf(value: Value): string {
  switch (value.kind) {
    case "null":
      return "null";
    case "string":
    case "number":
    case "bool":
      return valueKey(value);
    case "unknown":
      // An unknown of which nothing is recorded equals no other.
      return termOf(value)?.key ?? `stranger ${++strangers}`;
    default: {
      let key = keys.get(value);
      if (key === undefined) {
        const parts = isMapping(value)
          ? [...value.entries].flatMap(([name, part]) => [name, keyOf(part)])
          : value.items.map(keyOf);
        key = hash([
          isMapping(value) ? "mapping" : "sequence",
          ...(value.kind === "set" && !value.whollyKnown ? parts.sort() : parts),
        ]);
        keys.set(value, key);
      }
      return key;
    }
  }
}

export function holdsSecret(value: Value): boolean {
  return secrecyOf([value]) !== NO_MARKS;
}

/** The marks of the secrets in some values, and in what their unknown parts are computed from. */
export function secrecyOf(values: readonly Value[]): Marks {
  let marks = NO_MARKS;
  for (const value of values) {
    marks |= (value.deepMarks & SECRET) | (termOf(value)?.secrecy ?? NO_MARKS);
    if (!value.whollyKnown && value.kind !== "unknown")
      marks |= secrecyOf([...itemsOf(value), ...entriesOf(value).values()]);
  }
  return marks;
}

/** A value as a short expression. */
export function describeValue(value: Value, longest = LONGEST_TEXT): string {
  if (value.kind === "unknown") return termOf(value)?.text ?? "?";
  if (value.kind === "string") return quote(value.value.slice(0, longest));
  if (!isSequence(value) && !isMapping(value)) return patternsOfValue(value)[0] ?? "null";
  if (value.size > longest) return isMapping(value) ? "{…}" : "[…]";
  if (isSequence(value)) return `[${value.items.map((item) => describeValue(item, longest)).join(", ")}]`;
  const member = ([name, part]: readonly [string, Value]): string =>
    `${isIdentifier(name) ? name : quote(name)} = ${isLikelySecret(name, "") ? "(sensitive value)" : describeValue(part, longest)}`;
  return value.entries.size === 0 ? "{}" : `{ ${Array.from(value.entries, member).join(", ")} }`;
}

/** Reading one attribute of an instance does not read the others. */
function withReading(whole: Term | undefined, reading: Reading): ReadonlySet<Reading> {
  return new Set([reading, ...[...(whole?.readings ?? [])].filter(({ address }) => address !== reading.address)]);
}

/** An open object keeps the attributes that it knows. */
function restamped(whole: Value, value: UnknownValue): Value {
  const { attributes } = value.refinements;
  const known =
    attributes &&
    new Map(
      [...attributes].map(([name, part]) => [
        name,
        part.whollyKnown ? part : asPartsOf(partOf(whole, stringValue(name)), part),
      ]),
    );
  return new UnknownValue(value.type, whole.origin, { ...value.refinements, attributes: known }, value.marks);
}

const LONGEST_PLAIN_KEY = 120;

function hash(parts: readonly string[]): string {
  const text = JSON.stringify(parts);
  // Most are short, and a digest would cost more than it saves.
  return `#${text.length <= LONGEST_PLAIN_KEY ? text : digest("sha1", text, "base64")}`;
}

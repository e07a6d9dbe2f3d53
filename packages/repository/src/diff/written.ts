import { traversalsIn } from "@tfwalk/core/decoding/names";
import type { Attribute, Block, Expression } from "@tfwalk/hcl/syntax/ast";
import { stringValue, tupleValue, type Value } from "@tfwalk/hcl/values/value";
import type { Names } from "../evaluation/bindings";
import { meaningOf } from "../evaluation/meaning";
import type { ModuleFrame } from "../symbolic/module-frame";
import { keyOf } from "../symbolic/terms";

/** Syntax that is compared as it is written, since its value does not say what it does. */
export interface Written {
  readonly syntax: Expression | Attribute | Block;
  /** What stays the same when the things that it refers to are renamed or moved. */
  readonly identity: () => string;
}

/** Its identity is its form, with the value of each reference in place of the name. */
export function writtenIn(frame: ModuleFrame, names: Names, syntax: Written["syntax"]): Written {
  const identity = (): string => {
    const free = new Map<unknown, string>(traversalsIn(syntax).map((use) => [use, keyOf(frame.evaluate(use, names))]));
    return JSON.stringify(syntax, (key, part: unknown) => (key === "range" ? undefined : (free.get(part) ?? part)));
  };
  return { syntax, identity };
}

/** The text of each one that has no match on the other side. Undefined where there is none. */
export function unmatchedText(own: readonly Written[], others: readonly Written[]): Value | undefined {
  const meanings = new Set(others.map(({ syntax }) => meaningOf(syntax)));
  const edited = own.filter(({ syntax }) => !meanings.has(meaningOf(syntax)));
  const identities = new Set(edited.length === 0 ? [] : others.map(({ identity }) => identity()));
  const texts = edited
    .filter(({ identity }) => !identities.has(identity()))
    .map(({ syntax }) => stringValue(syntax.range.text.replace(/\s+/g, " ")));
  return texts.length === 0 ? undefined : tupleValue(texts);
}

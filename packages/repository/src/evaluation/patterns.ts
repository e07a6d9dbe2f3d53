import type { CallExpression, TemplatePart, Traversal } from "@tfwalk/hcl/syntax/ast";
import { formatNumber } from "@tfwalk/hcl/values/number";
import type { Value } from "@tfwalk/hcl/values/value";
import type { Placed } from "./frame";
import { isUnlimited } from "./unknowns";

// A pattern is text in which these two characters stand for what is unknown. No path can hold them.

/** Any text, `../` too. */
export const ANYTHING = "\0";
/** Any text that does not lead out of a folder. */
export const ANY_NAME = "\x01";
// eslint-disable-next-line no-control-regex
export const WILDCARD = /[\0\x01]/;

const MOST_PATTERNS = 16;
/** It bounds both the time and the depth of one question, whatever the locals do. */
const MOST_STEPS = 500;

type Context = Omit<Placed, "expression">;

/** The forms that a string may take, with what is known around its unknown parts. Null has none. */
export function patternsOf({ expression, ...context }: Placed): readonly string[] {
  return new PatternFinder().of(expression, context);
}

export function patternsOfValue(value: Value): readonly string[] {
  switch (value.kind) {
    case "string":
      return [value.value];
    case "number":
      return [formatNumber(value.value)];
    case "bool":
      return [String(value.value)];
    case "unknown":
      return [(value.refinements.prefix ?? "") + (isUnlimited(value) ? ANYTHING : ANY_NAME)];
    default:
      return [];
  }
}

export function isExact(pattern: string): boolean {
  return !WILDCARD.test(pattern);
}

/** Whether some text fits both patterns. */
export function mayBeEqual(left: string, right: string): boolean {
  const [own, other] = [left.split(WILDCARD), right.split(WILDCARD)];
  if (other.length === 1) return own.length === 1 ? left === right : fits(right, own);
  if (own.length === 1) return fits(left, other);
  // The wildcards of each can take in the middle of the other, so only the ends must agree.
  const [start = "", otherStart = "", end = "", otherEnd = ""] = [own[0], other[0], own.at(-1), other.at(-1)];
  return (
    (start.startsWith(otherStart) || otherStart.startsWith(start)) && (end.endsWith(otherEnd) || otherEnd.endsWith(end))
  );
}

function fits(text: string, [start = "", ...rest]: readonly string[]): boolean {
  const end = rest.pop() ?? "";
  let at = start.length;
  for (const part of rest) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.startsWith(start) && text.endsWith(end) && at + end.length <= text.length;
}

class PatternFinder {
  #stepsLeft = MOST_STEPS;

  of(part: TemplatePart, context: Context): readonly string[] {
    if (part.kind === "string") return [part.value];
    if (--this.#stepsLeft < 0 || part.kind === "if-directive" || part.kind === "for-directive") return [ANYTHING];
    const value = context.frame.evaluate(part, context.names);
    const found = value.kind === "unknown" ? this.#ofParts(part, context) : undefined;
    return found !== undefined && found.length <= MOST_PATTERNS ? [...new Set(found)] : patternsOfValue(value);
  }

  /** Undefined where the expression cannot be taken apart. */
  #ofParts(part: TemplatePart, context: Context): readonly string[] | undefined {
    switch (part.kind) {
      case "parentheses":
        return this.of(part.inner, context);
      case "template":
        return this.#joined(part.parts, context);
      case "conditional": {
        const test = context.frame.evaluate(part.condition, context.names);
        const arms =
          test.kind === "bool" ? [test.value ? part.whenTrue : part.whenFalse] : [part.whenTrue, part.whenFalse];
        return arms.flatMap((arm) => this.of(arm, context));
      }
      case "traversal":
        return this.#ofName(part, context);
      case "call":
        return part.expandLast ? undefined : this.#ofCall(part, context);
      default:
        return undefined;
    }
  }

  #ofName(use: Traversal, { frame, names }: Context): readonly string[] | undefined {
    const definition = use.steps.length === 1 && !names.has(use.name) ? frame.definitionOf(use) : undefined;
    return definition && this.of(definition.expression, definition);
  }

  #ofCall({ name, args }: CallExpression, context: Context): readonly string[] | undefined {
    const [first, ...rest] = args;
    if (first === undefined) return undefined;
    if (["abspath", "pathexpand", "tostring", "try", "coalesce"].includes(name)) {
      return args.flatMap((argument) => this.of(argument, context));
    }
    if (name === "basename") return [ANY_NAME];
    if (first.kind !== "string") return undefined;
    if (name === "join" && rest.length === 1 && rest[0]?.kind === "tuple") {
      return this.#joined(rest[0].items.flatMap((item) => [first, item]).slice(1), context);
    }
    if (name !== "format" || /%[^sv]/.test(first.value)) return undefined;
    const texts = first.value.split(/%[sv]/).map((value) => ({ ...first, value }));
    return this.#joined(
      texts.flatMap((text, index) => [text, ...rest.slice(index, index + 1)]),
      context,
    );
  }

  #joined(parts: readonly TemplatePart[], context: Context): readonly string[] {
    let starts = [""];
    for (const part of parts) {
      const choices = this.of(part, context);
      const ends = starts.length * choices.length > MOST_PATTERNS ? [ANYTHING] : choices;
      starts = starts.flatMap((start) => ends.map((end) => start + end));
    }
    return starts;
  }
}

/** What parts the words of a command line. */
export const SEPARATORS = /[\s"'`=;,()<>|&]+/;

/** A pattern that takes in all that a glob does. */
export function globPattern(glob: string): string {
  return glob.replace(/[*?[{\\](.*[*?\]}])?/s, ANY_NAME);
}

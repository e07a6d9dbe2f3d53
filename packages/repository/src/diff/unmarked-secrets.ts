import { changeParts } from "@tfwalk/core/schemas/parts";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { DECLARED_SECRET, LIKELY_SECRET } from "@tfwalk/hcl/values/marks";
import type { Value } from "@tfwalk/hcl/values/value";
import { entriesOf, itemsOf } from "../evaluation/values";
import { namesSecret } from "../symbolic/secret-variables";
import type { Side } from "../symbolic/side";
import { termOf } from "../symbolic/terms";

/** Shorter text turns up in other values by chance. */
const SHORTEST = 6;

/**
 * The secrets that a revision holds with no mark: the value of a variable that only the other revision calls sensitive,
 * and that of a variable with a name such as `db_password`. The walk marks what is computed from them. This finds their
 * text where no mark reaches, as in `each.key` or a copy that is written out.
 */
export class UnmarkedSecrets {
  readonly #texts: readonly string[];
  readonly #carriers = new WeakMap<Value, boolean>();

  constructor(before: Side, after: Side) {
    const values = [...unmarkedIn(before, after), ...unmarkedIn(after, before)];
    this.#texts = [...new Set(values.flatMap(stringsIn))].filter(({ length }) => length >= SHORTEST);
  }

  /** The same value where it holds none of them. */
  hide(value: Value): Value {
    if (this.#texts.length === 0 || !this.#carries(value)) return value;
    const isWhole = value.depth === 0 || this.#hasSecretKey(value);
    return isWhole ? withMarks(value, LIKELY_SECRET) : changeParts(value, (part) => this.hide(part));
  }

  #isIn(text: string): boolean {
    return this.#texts.some((secret) => text.includes(secret));
  }

  #carries(value: Value): boolean {
    if (value.kind === "string") return this.#isIn(value.value);
    let found = this.#carriers.get(value);
    if (found === undefined) {
      found = false;
      // A set visits what is added to it on the way, so a long computation needs no recursion.
      const pending = new Set<Value>([value]);
      for (const part of pending) {
        found = part.kind === "string" ? this.#isIn(part.value) : this.#hasSecretKey(part);
        if (found) break;
        if (this.#carriers.get(part) !== false) for (const inner of partsOf(part)) pending.add(inner);
      }
      for (const part of found ? [value] : pending) this.#carriers.set(part, found);
    }
    return found;
  }

  #hasSecretKey(value: Value): boolean {
    return value.kind !== "unknown" && [...entriesOf(value).keys()].some((key) => this.#isIn(key));
  }
}

function partsOf(value: Value): readonly Value[] {
  if (value.kind !== "unknown") return [...itemsOf(value), ...entriesOf(value).values()];
  const { operands = [], pieces = [], encoded } = termOf(value) ?? {};
  return [...operands, ...pieces, ...(encoded ? [encoded.value] : [])];
}

function unmarkedIn(own: Side, other: Side): Value[] {
  return [...own.frames].flatMap(([path, frames]) => {
    const counterparts = other.frames.get(path)?.[0]?.tree.module.variables;
    return [...(frames[0]?.tree.module.variables.values() ?? [])].flatMap(({ name, sensitive }) => {
      const isOneSided = sensitive !== (counterparts?.get(name)?.sensitive ?? false);
      if (!isOneSided && !namesSecret(name)) return [];
      const values = frames.flatMap((frame) => frame.walked?.variables.get(name) ?? []);
      return isOneSided
        ? values
        : values.filter(({ kind, marks }) => kind === "string" && (marks & DECLARED_SECRET) === 0);
    });
  });
}

function stringsIn(value: Value): string[] {
  return value.kind === "string" ? [value.value] : value.kind === "unknown" ? [] : partsOf(value).flatMap(stringsIn);
}

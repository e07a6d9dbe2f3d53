import { isDeepStrictEqual } from "node:util";
import type { Range, SourceFile } from "../diagnostics/range";
import type { Expression, Traversal } from "../syntax/ast";
import { visitUses } from "../syntax/visit";
import { isMapping, isSequence, type Value } from "../values/value";

/** A part that takes fewer steps than this is quicker to evaluate again. */
export const WORTH_REUSING = 64;

/** Gives the value of a name as the evaluation under way sees it, or undefined where that is an error that stands. */
export interface NameReader {
  peek(traversal: Traversal): Value | undefined;
}

interface Kept {
  readonly names: readonly Traversal[];
  readonly inputs: readonly Value[];
  readonly result: Value;
  /** What it would take with no reuse at all. */
  readonly steps: number;
}

/**
 * The last result of each costly part of an expression. A part is evaluated for each instance, and for each element of
 * a loop, and often uses neither: `r[*].name` in `element(r[*].name, count.index)`. While the names in it have the same
 * values, so has the part.
 */
export class Reuse {
  readonly #parts = new Map<Expression, Kept>();
  /** The places of the parts that were evaluated before. Most have no second time, so not even their tree is kept. */
  readonly #seen = new Map<SourceFile, Set<string>>();

  hasResults = false;

  find(part: Expression, reader: NameReader): Pick<Kept, "result" | "steps"> | undefined {
    const kept = this.#parts.get(part);
    if (kept === undefined) return undefined;
    const isCurrent = kept.names.every((name, at) => isSame(reader.peek(name), kept.inputs[at]));
    return isCurrent ? kept : undefined;
  }

  /** Only for an evaluation that had no error and no effect. */
  keep(part: Expression, result: Value, steps: number, reader: NameReader): void {
    const before = this.#parts.get(part);
    if (before === undefined && this.#isFirstTime(part.range)) return;
    const names = before?.names ?? namesIn(part);
    const inputs = names.map((name) => reader.peek(name));
    if (!inputs.every((input) => input !== undefined)) return;
    this.#parts.set(part, { names, inputs, result, steps });
    this.hasResults = true;
  }

  #isFirstTime({ source, startOffset, endOffset }: Range): boolean {
    let places = this.#seen.get(source);
    if (places === undefined) this.#seen.set(source, (places = new Set()));
    const { size } = places;
    return places.add(`${startOffset}-${endOffset}`).size > size;
  }
}

function namesIn(part: Expression): Traversal[] {
  const names: Traversal[] = [];
  visitUses(part, { traversal: (name) => names.push(name), call: () => undefined });
  return names;
}

/** It takes constant time, so equal collections count only if they share their parts. */
function isSame(left: Value | undefined, right: Value | undefined): boolean {
  if (left === undefined || right === undefined) return false;
  if (left === right) return true;
  if (left.kind !== right.kind || left.marks !== right.marks) return false;
  if (isSequence(left) && isSequence(right)) return left.items === right.items && left.items.length > 0;
  if (isMapping(left) && isMapping(right)) return left.entries === right.entries && left.entries.size > 0;
  if (left.kind === "unknown" && right.kind === "unknown")
    return (
      left.type === right.type && left.refinements === right.refinements && isDeepStrictEqual(left.origin, right.origin)
    );
  if (left.kind === "number" && right.kind === "number" && left.precision !== right.precision) return false;
  return "value" in left && "value" in right && Object.is(left.value, right.value);
}

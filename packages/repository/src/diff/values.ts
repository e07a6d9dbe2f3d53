import { appendTo } from "@tfwalk/core/lists";
import { isLikelySecret } from "@tfwalk/core/state/likely-secrets";
import { endsHere, partOf as partAt, pathsUnder, type Path } from "@tfwalk/core/state/paths";
import { identical, mayBeEqual as mayBeSameValue } from "@tfwalk/hcl/values/equality";
import { AS_WRITTEN, INEXACT, NO_MARKS, SECRET } from "@tfwalk/hcl/values/marks";
import { compareText } from "@tfwalk/hcl/values/text";
import { isNotNull } from "@tfwalk/hcl/values/unknown";
import { isMapping, isSequence, nullValue, type SequenceValue, type Value } from "@tfwalk/hcl/values/value";
import { ANYTHING, mayBeEqual, patternsOfValue } from "../evaluation/patterns";
import { entriesOf, itemsOf, textOf } from "../evaluation/values";
import { keyOf, termOf } from "../symbolic/terms";
import { decoded } from "./documents";
import { mayHoldText, spellsSecret, withNamedSecret } from "./secrets";

/** A place where two values differ. */
export interface Difference {
  readonly path: readonly (string | number)[];
  readonly before: Value | undefined;
  readonly after: Value | undefined;
  readonly isCertain: boolean;
  /** It lies inside a secret, so it stands for all that differs there. */
  readonly isSecret: boolean;
}

export interface Rules {
  /** The values are kept as they are, so their types and their order count. A provider would convert them. */
  readonly isVerbatim: boolean;
  /** With `isVerbatim`: what takes the values cannot be seen, so a difference in type or order only may count. */
  readonly mayBeConverted?: boolean | undefined;
  readonly ignored: readonly Path[];
  /** For telling which arguments hold secrets by their names. */
  readonly resourceType: string;
  readonly showSensitive: boolean;
  /** The same values as the walk has them, with the secrets that a schema knows of marked. */
  readonly marked: readonly (Value | undefined)[];
}

type Place = Pick<Difference, "path"> & Pick<Rules, "ignored" | "marked">;

/** Past this many pairs, the elements of two lists are compared in order. */
const MOST_PAIRS = 10_000;
const MOST_NESTED_TERMS = 12;
/** In a path, it stands for a computation that the rest of the path is an operand of. */
export const THROUGH = "(…)";

export function differencesBetween(before: Value | undefined, after: Value | undefined, rules: Rules): Difference[] {
  return new Comparer(rules).compare(before, after, { path: [], ignored: rules.ignored, marked: rules.marked });
}

class Comparer {
  readonly #rules: Rules;
  #isInSecret = false;
  #isDocument = false;
  #depth = 0;

  constructor(rules: Rules) {
    this.#rules = rules;
  }

  compare(before: Value | undefined, after: Value | undefined, place: Place): Difference[] {
    if (!this.#rules.isVerbatim || this.#isDocument) return this.#compareHiding(before, after, place);
    const [old, fresh] = [before?.marks ?? NO_MARKS, after?.marks ?? NO_MARKS];
    const isUnsure =
      ((old | fresh) & (AS_WRITTEN | INEXACT)) !== 0 ||
      (this.#rules.mayBeConverted === true && place.path.length === 0);
    if (!isUnsure) return this.#compareHiding(before, after, place);
    const inContent = this.#inner(false).compare(before, after, place);
    // Both are read back from a provider, which gives them its own type however they are written.
    if ((old & INEXACT) !== 0 && (fresh & INEXACT) !== 0) return inContent;
    const listed = new Set(inContent.map(({ path }) => JSON.stringify(path)));
    const inForm = this.#compareHiding(before, after, place).filter(({ path }) => !listed.has(JSON.stringify(path)));
    return [...inContent, ...inForm.map((each) => ({ ...each, isCertain: false }))];
  }

  /** A comparer for a part of the present place. A secret around that part is hidden as a whole already. */
  #inner(isVerbatim: boolean): Comparer {
    return new Comparer({ ...this.#rules, isVerbatim, showSensitive: this.#rules.showSensitive || this.#isInSecret });
  }

  #compareHiding(before: Value | undefined, after: Value | undefined, place: Place): Difference[] {
    const { path, ignored } = place;
    if (endsHere(ignored) || this.#isSame(before, after, place)) return [];
    if (this.#isInSecret || this.#rules.showSensitive || !this.#isSecret([before, after], place))
      return this.#compareOpen(before, after, place);
    this.#isInSecret = true;
    const inside = this.#compareOpen(before, after, place);
    this.#isInSecret = false;
    return inside.length === 0
      ? []
      : [{ path, before, after, isCertain: inside.some(({ isCertain }) => isCertain), isSecret: true }];
  }

  #compareOpen(before: Value | undefined, after: Value | undefined, place: Place): Difference[] {
    const whole = (isCertain: boolean): Difference[] => [
      { path: place.path, before, after, isCertain, isSecret: false },
    ];
    if (before === undefined || after === undefined)
      return whole((before ?? after)?.kind !== "unknown" || isNotNull(before ?? after ?? nullValue()));
    if (isMapping(before) && isMapping(after)) {
      const names = [...new Set([...before.entries.keys(), ...after.entries.keys()])].sort(compareText);
      const [old, fresh] = [before, after].map((side) => entriesOf(withNamedSecret(side)));
      const inside = names.flatMap((name) => this.compare(old?.get(name), fresh?.get(name), this.#into(place, name)));
      return inside.length === 0 && this.#changesType(before, after) ? whole(true) : inside;
    }
    if (isSequence(before) && isSequence(after)) {
      const inside = this.#compareSequences(before, after, place);
      return inside === undefined
        ? whole(this.#rules.isVerbatim && (this.#isDocument || !mayBeSameValue(before, after)))
        : inside.length === 0 && this.#changesType(before, after)
          ? whole(true)
          : inside;
    }
    const [earlier, later] = [decoded(before), decoded(after)];
    if (earlier !== undefined && earlier.format === later?.format) {
      const inside = this.#inner(true).#compareDocuments(earlier.value, later.value, { ...place, marked: [] });
      // Text with the same structure may still count as a change. In YAML it often holds a comment or is a script.
      return inside.length > 0
        ? inside
        : whole(this.#rules.isVerbatim || (earlier.format === "yaml" && before.whollyKnown && after.whollyKnown));
    }
    const operands = this.#compareOperands(before, after, place);
    return operands.length > 0 ? operands : whole(certainlyDiffer(before, after));
  }

  /** Where two unknowns read alike because their text is abridged, the known operands that differ say more. */
  #compareOperands(before: Value, after: Value, { path }: Place): Difference[] {
    const [earlier, later] = [termOf(before), termOf(after)];
    const isAlike =
      earlier?.text === later?.text &&
      earlier?.operator === later?.operator &&
      earlier?.operands.length === later?.operands.length;
    if (
      earlier === undefined ||
      later === undefined ||
      !isAlike ||
      earlier.pieces !== undefined ||
      this.#depth >= MOST_NESTED_TERMS
    )
      return [];
    this.#depth++;
    const inside = later.operands.flatMap((operand, at) =>
      this.compare(earlier.operands[at], operand, { path, ignored: [], marked: [] }),
    );
    this.#depth--;
    const known = inside.filter((each) => (each.before ?? each.after)?.kind !== "unknown");
    return known.map((each) => ({
      ...each,
      path: [...path, THROUGH, ...each.path.slice(path.length).filter((key) => key !== THROUGH)],
      isCertain: false,
    }));
  }

  /** In a document the types of leaves count, but there are no kinds of collection. */
  #compareDocuments(before: Value, after: Value, place: Place): Difference[] {
    this.#isDocument = true;
    return this.compare(before, after, place);
  }

  /** For two values whose parts are the same. With no parts, as in a null or an empty list, only the type can tell. */
  #changesType(before: Value, after: Value): boolean {
    if (!this.#rules.isVerbatim || this.#isDocument) return false;
    const hasParts = itemsOf(before).length + entriesOf(before).size > 0;
    return hasParts ? before.kind !== after.kind : !identical(before, after);
  }

  /** Undefined where only the order differs. */
  #compareSequences(before: SequenceValue, after: SequenceValue, place: Place): Difference[] | undefined {
    const spare = new Map<string, number[]>();
    for (const [index, item] of before.items.entries()) appendTo(spare, this.#key(item), index);
    for (const indexes of spare.values()) indexes.reverse();
    const matches = after.items.map((item) => spare.get(this.#key(item))?.pop());
    const kept = matches.filter((index) => index !== undefined);
    const isSet = before.kind === "set" || after.kind === "set";
    const isReordered = !isSet && kept.some((index, at) => index < (kept[at - 1] ?? 0));
    const gone = [...spare.values()].flat().sort((left, right) => left - right);
    const fresh = matches.flatMap((match, index) => (match === undefined ? index : []));
    const pairs = pairUp(gone, fresh, (from, to) => likeness(before.items[from], after.items[to]));
    const paired = new Set(pairs.values());
    const at = (from: number | undefined, to: number | undefined): Difference[] =>
      this.compare(
        from === undefined ? undefined : before.items[from],
        to === undefined ? undefined : after.items[to],
        this.#into(place, to ?? from ?? 0, from),
      );
    const inside = [
      ...gone.filter((from) => !paired.has(from)).flatMap((from) => at(from, undefined)),
      ...fresh.flatMap((to) => at(pairs.get(to), to)),
      ...(this.#rules.isVerbatim && !this.#isDocument
        ? matches.flatMap((from, to) => (from === undefined ? [] : at(from, to)))
        : []),
    ];
    if (!isReordered) return inside;
    // The order of plain values may matter, as in a command line, and the other differences must not hide it.
    const isFlat = before.depth === 1 && after.depth === 1;
    return inside.length === 0
      ? undefined
      : isFlat
        ? [{ path: place.path, before, after, isCertain: inside.some(({ isCertain }) => isCertain), isSecret: false }]
        : inside;
  }

  #into({ path, ignored, marked }: Place, key: string | number, earlierKey = key): Place {
    const parts = marked.flatMap((value) => {
      // The elements of a set are in another order there, so any of them may be the one.
      if (value?.kind === "set") return value.items.slice(0, 1);
      // A block that a schema allows only once is an object there, and a list of one here.
      if (value !== undefined && isMapping(value) && typeof key === "number") return [value];
      return [...new Set([key, earlierKey])].map((each) => partAt(value, String(each)));
    });
    return {
      path: [...path, key],
      ignored: pathsUnder(ignored, String(key)),
      marked: parts.filter((part) => part !== undefined),
    };
  }

  #key(value: Value): string {
    return this.#rules.isVerbatim || value.depth > 0 || !value.whollyKnown
      ? keyOf(value)
      : (patternsOfValue(value)[0] ?? "\0");
  }

  #isSame(before: Value | undefined, after: Value | undefined, { path }: Place): boolean {
    // An argument that is null, or a type of block with no blocks, is as good as left out.
    const isArgument = path.length === 1 && !this.#isDocument && this.#rules.resourceType !== "";
    const mayBeLeftOut = typeof path.at(-1) === "string" && (!this.#rules.isVerbatim || isArgument);
    if (before === undefined || after === undefined)
      return before === after || (mayBeLeftOut && (before ?? after)?.kind === "null");
    if (before.kind === "null" && after.kind === "null")
      return path.length === 0 || mayBeLeftOut || !this.#changesType(before, after);
    const hasNoParts = before.depth === 0 || before.kind === "unknown";
    const isShallow = hasNoParts || !this.#rules.isVerbatim || this.#isDocument || before === after;
    return isShallow && this.#key(before) === this.#key(after) && (before.depth === 0) === (after.depth === 0);
  }

  #isSecret(values: readonly (Value | undefined)[], { path, marked }: Place): boolean {
    const name = path.at(-1);
    const isNamedSecret =
      typeof name === "string" && isLikelySecret(name, path.length === 1 ? this.#rules.resourceType : "");
    return [...values, ...marked].some((value) => {
      if (value === undefined) return false;
      // Encoded text is compared by its parts, each of which is secret or not by itself.
      const isHiddenTerm = (termOf(value)?.secrecy ?? NO_MARKS) !== NO_MARKS && termOf(value)?.encoded === undefined;
      const isSpelled = spellsSecret(value) && decoded(value) === undefined;
      return (value.marks & SECRET) !== 0 || isHiddenTerm || isSpelled || (isNamedSecret && mayHoldText(value));
    });
  }
}

/** For each new element, the old one that it most resembles. */
function pairUp(
  gone: readonly number[],
  fresh: readonly number[],
  score: (from: number, to: number) => number,
): Map<number, number> {
  if (gone.length === fresh.length && (gone.length === 1 || gone.length ** 2 > MOST_PAIRS))
    return new Map(fresh.map((to, at) => [to, gone[at] ?? 0]));
  if (gone.length * fresh.length > MOST_PAIRS) return new Map();
  const candidates = fresh.flatMap((to) =>
    gone.map((from) => ({ from, to, score: score(from, to) + (from === to ? 0.5 : 0) })),
  );
  const [pairs, taken] = [new Map<number, number>(), new Set<number>()];
  for (const { from, to } of candidates
    .filter((each) => each.score > 0)
    .sort((left, right) => right.score - left.score)) {
    if (pairs.has(to) || taken.has(from)) continue;
    pairs.set(to, from);
    taken.add(from);
  }
  return pairs;
}

function likeness(left: Value | undefined, right: Value | undefined): number {
  const others = entriesOf(right);
  return [...entriesOf(left)].filter(([name, part]) => keyOf(part) === keyOf(others.get(name) ?? nullValue())).length;
}

function certainlyDiffer(before: Value, after: Value): boolean {
  if (before.kind !== "unknown" && after.kind !== "unknown") return true;
  const [earlier, later] = [before, after].map((value) => termOf(value)?.pieces ?? [value]);
  const unknownsIn = (pieces: readonly Value[] = []): string =>
    pieces
      .filter(({ kind }) => kind === "unknown")
      .map(keyOf)
      .join();
  const textIn = (pieces: readonly Value[] = []): string => pieces.map((piece) => textOf(piece) ?? "").join("");
  if (unknownsIn(earlier) === unknownsIn(later)) return textIn(earlier) !== textIn(later);
  const [left = "", right = ""] = [earlier, later].map((pieces = []) =>
    pieces.map((piece) => (piece.kind === "unknown" ? ANYTHING : (patternsOfValue(piece)[0] ?? ANYTHING))).join(""),
  );
  return !mayBeEqual(left, right);
}

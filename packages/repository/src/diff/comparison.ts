import type { InstanceAddress } from "@tfwalk/core/addresses/instance";
import type { Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Syntax } from "@tfwalk/hcl/syntax/walk";
import { unmarkDeep } from "@tfwalk/hcl/values/marking";
import { LIKELY_SECRET } from "@tfwalk/hcl/values/marks";
import { compareText } from "@tfwalk/hcl/values/text";
import { isMapping, objectValue, type Value } from "@tfwalk/hcl/values/value";
import { Side, type Walked } from "../symbolic/side";
import { readingsOf, UNREAD_FILES } from "../symbolic/terms";
import { Causes } from "./causes";
import { impliedMoveGaps, movesBetween } from "./moves";
import { NamedFiles } from "./named-files";
import { reportDifference } from "./report";
import type { ArgumentDiff, DiffCause, ItemDiff } from "./result";
import { UnmarkedSecrets } from "./unmarked-secrets";
import { differencesBetween, type Difference, type Rules } from "./values";

/** What the changed files say that evaluating cannot. */
export interface Outside {
  /** The addresses of the blocks that the change reaches. Undefined where it may reach any. */
  readonly reached: ReadonlySet<string> | undefined;
  /** By address: the changed files and outputs that a block may use in a way that tfwalk cannot evaluate. */
  readonly unseen: ReadonlyMap<string, string>;
  /** By address: a changed file that a block may read, however indirectly. */
  readonly read: ReadonlyMap<string, string>;
  /** By address: the changed files that a declaration reads. */
  readonly files: ReadonlyMap<string, readonly string[]>;
}

/** What the parts of one comparison share. */
export class Comparison {
  readonly before: Side;
  readonly after: Side;
  readonly moves: ReadonlyMap<string, InstanceAddress>;
  readonly outside: Outside;
  readonly causes: Causes;
  readonly gaps: Gap[] = [];
  readonly #showSensitive: boolean;
  readonly #secrets: UnmarkedSecrets;
  readonly #files: NamedFiles;
  /** By address: what may change, the first changes that lead to it, and the attributes that stay as they are. */
  readonly #changed = new Map<string, { readonly roots: readonly string[]; readonly kept: readonly string[] }>();
  /** By block: the arguments that are edited under `ignore_changes`. */
  readonly #ignored = new Map<string, Set<string>>();

  constructor(before: Walked, after: Walked, outside: Outside, showSensitive: boolean) {
    const unmoved = new Side(before, new Map());
    this.moves = movesBetween(unmoved, after.config);
    if (this.moves.size > 0) this.gaps.push(...impliedMoveGaps(unmoved, after.config));
    this.before = this.moves.size === 0 ? unmoved : new Side(before, this.moves);
    this.after = new Side(after, new Map());
    this.outside = outside;
    this.causes = new Causes(before.config, after.config, outside.files);
    this.#showSensitive = showSensitive;
    this.#files = new NamedFiles(before.config, after.config, outside.reached !== undefined);
    this.#secrets = new UnmarkedSecrets(this.before, this.after);
  }

  /** Records that what is read from `address` may differ. `roots` is empty where it is itself the first change. */
  markChanged(address: string, roots: readonly string[], kept: readonly string[] = []): void {
    this.#changed.set(address, { roots: roots.length > 0 ? roots.slice(0, MOST_ROOTS) : [address], kept });
  }

  markIgnored(block: string, argument: string): void {
    this.#ignored.set(block, (this.#ignored.get(block) ?? new Set<string>()).add(argument));
  }

  /** What reads an ignored argument gets the stored value, and the edited one only if the object is replaced. */
  readsIgnored(module: string, syntax: () => readonly Syntax[]): boolean {
    return this.#ignored.size > 0 && this.causes.reaches(module, syntax(), this.#ignored);
  }

  /** The first changes behind an address, if it may change. */
  rootsOf(address: string): readonly string[] {
    return this.#changed.get(address)?.roots ?? [];
  }

  /** The first changes behind what the unknown parts of some values read. */
  changesBehind(...values: readonly Value[]): string[] {
    const roots = [...readingsOf(...values)].flatMap(({ address, attribute = "" }) => {
      const change = this.#changed.get(address);
      return change === undefined || change.kept.includes(attribute) ? [] : change.roots;
    });
    return [...new Set(roots)].sort(compareText);
  }

  /** The changed files and outputs that a block may use in a way that its values do not show. */
  unseenBy(block: string, ...values: readonly (Value | undefined)[]): string[] {
    const { unseen, read } = this.outside;
    const isUnread = read.has(block) && readingsOf(...values.flatMap((value) => value ?? [])).has(UNREAD_FILES);
    // What was only guessed to be a secret may be the path of one.
    const named = values.flatMap((value) => (value && this.#files.changedIn(unmarkDeep(value, LIKELY_SECRET))) ?? []);
    return [unseen.get(block), isUnread ? read.get(block) : undefined, ...named].filter((name) => name !== undefined);
  }

  differences(
    before: Value | undefined,
    after: Value | undefined,
    rules: Partial<Rules> = {},
    isDoubtful?: (difference: Difference) => boolean,
  ): { found: Difference[]; reports: ArgumentDiff[] } {
    const all = {
      isVerbatim: false,
      ignored: [],
      resourceType: "",
      marked: [],
      showSensitive: this.#showSensitive,
      ...rules,
    };
    let found = differencesBetween(before, after, all);
    if (found.length > 0 && !this.#showSensitive) {
      const [old, fresh] = [before, after].map((side) => side && this.#secrets.hide(side));
      if (old !== before || fresh !== after) found = differencesBetween(old, fresh, all);
    }
    if (isDoubtful) found = found.map((each) => (isDoubtful(each) ? { ...each, isCertain: false } : each));
    return { found, reports: found.map((difference) => reportDifference(difference, all, all.marked)) };
  }

  /** Compares one thing that is not a resource. Empty where it stays as it is. */
  item(
    address: string,
    before: Value | undefined,
    after: Value | undefined,
    causesOf: (found: readonly Difference[]) => readonly DiffCause[],
    because: readonly string[] = [],
    rules: Partial<Rules> = {},
    isDoubtful?: () => boolean,
  ): ItemDiff[] {
    const other = before ?? after;
    const nothing =
      other !== undefined && isMapping(other) && !address.startsWith("output.") ? objectValue(new Map()) : undefined;
    const { found, reports } = this.differences(before ?? nothing, after ?? nothing, rules, isDoubtful);
    const behind = before && after ? [...new Set([...because, ...this.changesBehind(after)])] : [];
    const change = before === undefined ? "added" : after === undefined ? "removed" : kindOf(found, behind);
    return change === undefined || other === undefined
      ? []
      : [{ address, change, arguments: reports, because: behind, causes: causesOf(found) }];
  }
}

const MOST_ROOTS = 10;

export function kindOf(
  differences: readonly Difference[],
  because: readonly string[],
): "changed" | "may-change" | undefined {
  if (differences.some(({ isCertain }) => isCertain)) return "changed";
  return differences.length + because.length > 0 ? "may-change" : undefined;
}

import type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Origin } from "@tfwalk/hcl/values/origin";
import { compareText } from "@tfwalk/hcl/values/text";
import { compareAddresses } from "../addresses/order";

export interface CheckReport {
  /** The instance that is checked, such as `module.net[0].var.cidr`. */
  readonly address: string;
  readonly kind: "validation" | "precondition" | "postcondition" | "assertion";
  readonly status: "pass" | "fail" | "unknown";
  /** On a failure. */
  readonly message?: string | undefined;
  readonly range: Range;
}

export interface NotesMark {
  readonly checks: number;
  readonly gaps: number;
}

/** What evaluation notes besides values. Notes arrive in the real order of the walk, and leave in a canonical one. */
export class Notes {
  readonly #checks: CheckReport[] = [];
  readonly #gaps: Gap[] = [];
  /** One for each place, however many instances evaluate it. */
  readonly #warnings = new Map<Range | undefined, Diagnostic>();
  readonly #ifUsed = new Map<string, Gap>();

  addCheck(check: CheckReport): void {
    this.#checks.push(check);
  }

  addWarning(warning: Diagnostic): void {
    this.#warnings.set(warning.range, warning);
  }

  warnings(): Diagnostic[] {
    const place = ({ range }: Diagnostic): string => `${range?.filename ?? ""}[${range?.startOffset ?? 0}]`;
    return [...this.#warnings.values()].sort((a, b) => compareAddresses(place(a), place(b)));
  }

  addGap(gap: Gap): void {
    this.#gaps.push(gap);
  }

  /** A gap that counts only if something that is reported turns out to depend on that data source. */
  addGapIfUsed(dataSource: string, gap: Gap): void {
    this.#ifUsed.set(dataSource, gap);
  }

  /** A gap whose cause is an unknown from `origin`. */
  addGapFrom(origin: Origin | undefined, gap: Gap): void {
    this.addGap(gap);
    this.noteUse(origin);
  }

  noteUse(origin: Origin | undefined): void {
    const gap = origin?.dataSource === undefined ? undefined : this.#ifUsed.get(origin.dataSource);
    if (gap !== undefined) this.addGap(gap);
  }

  mark(): NotesMark {
    return { checks: this.#checks.length, gaps: this.#gaps.length };
  }

  /** Forgets what a dropped pass noted. */
  rollBack(mark: NotesMark): void {
    this.#checks.length = mark.checks;
    this.#gaps.length = mark.gaps;
  }

  checks(): CheckReport[] {
    return this.#checks.toSorted((a, b) => compareAddresses(a.address, b.address) || compareRanges(a.range, b.range));
  }

  /** Each instance of a block notes the same gap, which is listed once. */
  gaps(since?: NotesMark): Gap[] {
    const compare = (a: Gap, b: Gap): number =>
      compareText(a.kind, b.kind) || compareText(a.subject, b.subject) || compareRanges(a.range, b.range);
    const sorted = this.#gaps.slice(since?.gaps).sort((a, b) => compare(a, b) || compareText(a.detail, b.detail));
    return sorted.filter((gap, index) => index === 0 || compare(sorted[index - 1] ?? gap, gap) !== 0);
  }
}

export function compareRanges(a: Range | undefined, b: Range | undefined): number {
  const byFile = a?.source === b?.source ? 0 : compareText(a?.filename ?? "", b?.filename ?? "");
  return byFile || (a?.startOffset ?? 0) - (b?.startOffset ?? 0);
}

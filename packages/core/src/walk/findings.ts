import type { Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { compareText } from "@tfwalk/hcl/values/text";
import { compareAddresses } from "../addresses/order";
import type { CheckReport } from "./result";

export interface FindingsMark {
  readonly checks: number;
  readonly gaps: number;
}

/** What evaluation notes besides values. Notes arrive in the real order of the walk, and leave in a canonical one. */
export class Findings {
  readonly #checks: CheckReport[] = [];
  readonly #gaps: Gap[] = [];

  addCheck(check: CheckReport): void {
    this.#checks.push(check);
  }

  addGap(gap: Gap): void {
    this.#gaps.push(gap);
  }

  mark(): FindingsMark {
    return { checks: this.#checks.length, gaps: this.#gaps.length };
  }

  /** Forgets what a dropped pass noted. */
  rollBack(mark: FindingsMark): void {
    this.#checks.length = mark.checks;
    this.#gaps.length = mark.gaps;
  }

  checks(): CheckReport[] {
    return this.#checks.toSorted((a, b) => compareAddresses(a.address, b.address) || compareRanges(a.range, b.range));
  }

  /** Each instance of a block notes the same gap, which is listed once. */
  gaps(since?: FindingsMark): Gap[] {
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

import type { Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { declarationsIn } from "../deployments/declarations";
import type { Opened } from "../deployments/deployment";
import { realPathOf } from "../files/paths";
import type { Change } from "../git/changes";
import { addressTarget, type Cause, type Origin, type Target } from "../pieces/cause";
import type { Survey } from "./survey";

/** What tracing the changes into one deployment has found so far. */
export class Ledger {
  readonly opened: Opened;
  readonly survey: Survey;
  readonly origins: Origin[] = [];
  readonly gaps: Gap[] = [];
  /** The changes whose use is known, so that they need not count for a whole module. */
  readonly claimed = new Set<Change>();
  /** The changes behind the origins. */
  readonly reached = new Set<Change>();

  constructor(opened: Opened, survey: Survey) {
    this.opened = opened;
    this.survey = survey;
  }

  add(cause: Cause, targets: readonly Target[], changes: Iterable<Change>, isUnseen = false): void {
    this.origins.push({ cause, targets, isUnseen });
    for (const change of changes) this.reached.add(change);
  }

  /** For a change that bears on the whole deployment. */
  addWhole(kind: string, change: Change, detail: (file: string) => string, range?: Range, isUnseen = false): void {
    const file = this.nameOf(change);
    this.add({ kind, file, detail: detail(file), range }, [addressTarget("")], [change], isUnseen);
  }

  claim(changes: Iterable<Change>): void {
    for (const change of changes) this.claimed.add(change);
  }

  nameOf({ path }: Change): string {
    return this.survey.checkout.nameOf(path);
  }

  /** `ignore` in tfwalk.hcl overrules a guess, but never a file that is known to be read. */
  isIgnored({ path }: Change): boolean {
    return declarationsIn(this.survey.checkout).ignores(path);
  }

  /** The change to a file, or to what it leads to: root modules often share a file by linking to it. */
  changeTo(path: string): Change | undefined {
    const { changes } = this.survey;
    return changes.at(path) ?? changes.at(realPathOf(this.opened.config.files, path));
  }
}

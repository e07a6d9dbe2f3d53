import type { Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { isCertain, type Action } from "../../changes/change";
import type { Notes } from "../../evaluation/notes";
import type { GraphNode } from "../../nodes/capabilities";
import type { InstanceFacts, Outcome } from "./outcome";

/** Notes what OpenTofu would know of an instance and tfwalk does not. The instances of one block share their gaps. */
export function noteGap(
  notes: Notes,
  { address: subject, range }: GraphNode,
  facts: InstanceFacts,
  outcome: Outcome,
  assumed: Action,
): void {
  const { unread, unanswered } = outcome;
  const gap = (kind: string, detail: string): Gap => ({ kind, subject, detail, range });
  if (unread !== undefined) {
    const cause = unanswered === undefined ? "tfwalk does not read this data source" : `Its provider ${unanswered}`;
    if (unread === "from-state")
      notes.addGap(gap("unread-data-source", `${cause}, so its results are those in the state.`));
    else notes.addGapIfUsed(facts.address, gap("unread-data-source", `${cause}, so its results are unknown.`));
  } else if (facts.resource.address.mode !== "managed") {
    return;
  } else if (!isCertain(outcome)) {
    const cause = unanswered === undefined ? "tfwalk cannot tell" : `its provider ${unanswered}, so tfwalk cannot tell`;
    const where = facts.stored === undefined ? "It is imported" : "It is in the state";
    const choice = assumed === "replace" ? "a replacement" : assumed === "update" ? "an update" : "that it stays";
    const assumption = `The order of the apply assumes ${choice}.`;
    notes.addGap(
      gap("undiffed-resource", `${where}, and ${cause} whether it stays, is updated or is replaced. ${assumption}`),
    );
  } else if (unanswered !== undefined) {
    notes.addGap(gap("unplanned-resource", `Its provider ${unanswered}, so only its written arguments are known.`));
  }
}

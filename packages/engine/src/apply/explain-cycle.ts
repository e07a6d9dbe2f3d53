import { isCertain } from "@tfwalk/core/changes/change";
import { cycleError } from "@tfwalk/core/graph/cycle-error";
import type { Cycle } from "@tfwalk/core/graph/cycles";
import { isStep } from "@tfwalk/core/nodes/capabilities";
import type { WayOut } from "@tfwalk/core/reports/result";
import { warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";

const NAMED_CHOICES = 5;

/** The error for a cycle in an apply. Its loop starts at the edge that the first way out takes away. */
export function explainCycle({ members, loop }: Cycle, waysOut: readonly WayOut[]): Diagnostic {
  const [best] = waysOut;
  const byLine = loop.findIndex(
    ({ reasons }) => best?.range !== undefined && reasons.some(({ range }) => range === best.range),
  );
  const blocks = new Map(members.filter(isStep).map(({ id, blockAddress }) => [id, blockAddress]));
  const byBlock = loop.findIndex(({ from }) => best?.addresses.includes(blocks.get(from) ?? "") === true);
  const start = Math.max(byLine >= 0 ? byLine : byBlock, 0);
  const advice =
    waysOut.length === 0
      ? [
          "tfwalk found no way out: it tried create_before_destroy, depends_on and targets for the resources on the loop.",
        ]
      : ["With any one of these, the graph has no cycle:", ...waysOut.map(({ description }) => `  - ${description}`)];
  const diagnostic = cycleError(members, [...loop.slice(start), ...loop.slice(0, start)], advice);
  return { ...diagnostic, range: best?.range ?? diagnostic.range };
}

/** The warning for a cycle that closes only if providers make this `choice`. */
export function possibleCycle(cycle: Cycle, waysOut: readonly WayOut[], choice: string): Diagnostic {
  const { detail, range } = explainCycle(cycle, waysOut);
  const open = cycle.members.filter(isStep).filter(({ change }) => !isCertain(change));
  const names = [...new Set(open.map(({ address }) => address))];
  const listed = names.slice(0, NAMED_CHOICES).join(", ") + (names.length > NAMED_CHOICES ? " and others" : "");
  const condition = `If its provider plans ${choice} for ${listed || "an instance that may change"}, OpenTofu reports a cycle.`;
  return warning("Possible cycle in the apply", `${condition} ${detail}`, range);
}

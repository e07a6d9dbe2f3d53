import type { ApplyGraphResult, ResourceReport } from "@tfwalk/library/index";
import { remarksOn, valueLines } from "../../text/resources";
import type { ListedVertex, PageInput, VertexChange } from "./page-input";

/** Gives each step of an apply its action, its wave in the plan's order, and the values that the reports hold. */
export function applyInput(directory: string, result: ApplyGraphResult, showValues: boolean): PageInput {
  const reports = new Map(result.resources.map((report) => [report.address, report]));
  const changes = new Map<string, VertexChange>();
  result.graph.forEachNode((id, vertex) => {
    const { action, address, assumed } = vertex;
    if (action === undefined || action === "no-op") return;
    // An old object that a failed replacement left behind has a report of its own, under the name of its step.
    const report = reports.get(id.replace(" (destroy deposed ", " (deposed object ")) ?? reports.get(address);
    changes.set(id, {
      action: assumed ? "undecided" : action,
      remarks: [...remarksOnStep(vertex), ...(report === undefined ? [] : remarksOnReport(report, showValues))],
      values: report === undefined ? [] : valueLines(report, { showArguments: true, showSensitive: false }),
    });
  });
  // An apply with a cycle has no order, so it keeps the waves of its graph.
  const waves =
    result.applyOrder.length === 0 ? undefined : new Map(result.applyOrder.map(({ id, wave }) => [id, wave]));
  return { directory, subject: "apply", changes, waves };
}

function remarksOnStep({ action, assumed, replacement }: Omit<ListedVertex, "id">): string[] {
  return [
    ...(assumed ? [`only its provider can tell; the order assumes: ${action ?? ""}`] : []),
    ...(replacement ? [action === "create" ? "the replacement" : "the old object of a replacement"] : []),
  ];
}

/** The id of an import is a value too. */
function remarksOnReport(report: ResourceReport, showValues: boolean): string[] {
  return remarksOn(showValues ? report : { ...report, importId: undefined });
}

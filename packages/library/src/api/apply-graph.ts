import { publish } from "@tfwalk/core/graph/publish";
import type { PlanResult } from "@tfwalk/core/reports/result";
import type { PlanOptions } from "@tfwalk/engine/options";
import { cloneable } from "@tfwalk/hcl/diagnostics/cloneable";
import { planShapes } from "../arguments/options";
import { checkOptions, flag } from "../arguments/shape";
import type { GraphResult } from "./build-graph";
import { modelOf, type Config } from "./load";

export interface ApplyGraphOptions extends PlanOptions {
  /** Drop each edge that a longer path implies. For blocks with many instances, the whole graph can be too large. */
  readonly reduce?: boolean | undefined;
}

/** The graph of an apply, with the resources and the order that `plan` reports for it. */
export interface ApplyGraphResult extends GraphResult, Pick<PlanResult, "resources" | "applyOrder"> {}

/**
 * Plans, and gives OpenTofu's graph for applying that plan: a vertex for each create, update and destroy. It is empty
 * where the plan fails. The `transformers` option shapes only the walk that plans.
 */
export async function buildApplyGraph(config: Config, options: ApplyGraphOptions = {}): Promise<ApplyGraphResult> {
  const model = modelOf(config);
  checkOptions("buildApplyGraph()", options, { ...planShapes, reduce: flag });
  const { listApplyGraph } = await import("@tfwalk/engine/apply/listing");
  const { listing, assumedEdges, ...reports } = cloneable(await listApplyGraph(model, options));
  return { graph: publish(listing, assumedEdges), ...reports };
}

import type { Config } from "@tfwalk/core/config/model";
import { listVertices, wholeListing } from "@tfwalk/core/graph/listing";
import { reportResources } from "@tfwalk/core/reports/resources";
import type { PlanResult } from "@tfwalk/core/reports/result";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import type { PlanOptions } from "../options";
import { runPlan } from "../plan";
import type { Listed } from "../plan-graph";

/** These say nothing about the order of an apply. */
const BESIDE_THE_GRAPH = new Set(["unknown-output", "unknown-check"]);

export async function listApplyGraph(
  config: Config,
  options: PlanOptions & { readonly reduce?: boolean | undefined },
): Promise<Listed & Pick<PlanResult, "resources" | "applyOrder">> {
  const { apply, diagnostics, ...run } = await runPlan(config, options, true);
  const gaps = run.gaps.filter(({ kind }) => !BESIDE_THE_GRAPH.has(kind));
  const empty = {
    listing: { nodes: [], edges: [] },
    assumedEdges: [],
    resources: [],
    applyOrder: [],
    diagnostics,
    gaps,
  };
  if (apply === undefined) return empty;
  try {
    const listing = wholeListing(listVertices(apply.built, options.reduce === true, config.limits.vertices));
    const resources = reportResources(run.changes, run.deferrals, options);
    return { listing, assumedEdges: apply.built.assumedEdges, resources, applyOrder: apply.order(), diagnostics, gaps };
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    return { ...empty, diagnostics: [...diagnostics, thrown.at(undefined)] };
  }
}

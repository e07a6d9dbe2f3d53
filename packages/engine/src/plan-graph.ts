import type { Config } from "@tfwalk/core/config/model";
import type { PlanErrors } from "@tfwalk/core/graph/built";
import type { Edge } from "@tfwalk/core/graph/graph";
import { listVertices, wholeListing, type GraphListing, type SlicedListing } from "@tfwalk/core/graph/listing";
import { openState } from "@tfwalk/core/state/open";
import { EMPTY_STATE } from "@tfwalk/core/state/state";
import { hasErrors, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { distinct } from "@tfwalk/hcl/diagnostics/distinct";
import { savedSchemas } from "@tfwalk/providers/schema/saved";
import { build, type BuildOptions } from "@tfwalk/transformers/build";
import type { PlanOptions } from "./options";

/** A graph as callers get it. */
export interface Listed<Listing = GraphListing> {
  readonly listing: Listing;
  readonly assumedEdges: readonly Edge[];
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}

interface Options extends BuildOptions, Pick<PlanOptions, "state" | "schemaFile"> {
  readonly reduce?: boolean | undefined;
}

/** The graph of `tofu graph`. Nothing is evaluated or started. */
export function listPlanGraph(config: Config, options: Options): Listed {
  const listed = slicePlanGraph(config, options);
  return { ...listed, listing: wholeListing(listed.listing) };
}

export function slicePlanGraph(config: Config, options: Options): Listed<SlicedListing> {
  const opened = options.state === undefined ? EMPTY_STATE : openState(config, options.state);
  const [state, ofState] = "severity" in opened ? [EMPTY_STATE, [opened]] : [opened, []];
  const { schemas, diagnostics: ofSchemas } = savedSchemas(config, options);
  const built = build(config, { ...options, given: { state, schemas } });
  const ofGraph = [
    ...built.diagnostics,
    ...built.cycles.map(({ diagnostic }) => diagnostic),
    ...asWarnings(built.planErrors),
  ];
  return {
    listing: listVertices(built, options.reduce === true, config.limits.vertices),
    assumedEdges: built.assumedEdges,
    // What failed to load is missing from the graph, so anything said about the graph would mostly be an echo.
    diagnostics: [
      ...config.diagnostics,
      ...(hasErrors(config.diagnostics) ? [] : [...ofState, ...ofSchemas, ...ofGraph]),
    ],
    gaps: [...config.gaps, ...built.gaps],
  };
}

function asWarnings({ byVertex, possible }: PlanErrors): Diagnostic[] {
  return distinct([...new Set([...byVertex.values()].flat()), ...possible]).map((one) => ({
    ...one,
    severity: "warning",
  }));
}

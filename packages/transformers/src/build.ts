import type { Config } from "@tfwalk/core/config/model";
import type { BuiltGraph } from "@tfwalk/core/graph/built";
import { Draft } from "@tfwalk/core/graph/draft";
import { distinct } from "@tfwalk/hcl/diagnostics/distinct";
import { standardPipeline } from "./pipeline";
import { runPipeline, type ChooseTransformers } from "./run";
import { parseSelection } from "./selection";
import { checkVertexLimit } from "./vertex-limit";

export interface BuildOptions {
  /** Given the standard transformers, returns those to run. Each standard one has the `name` of its class. */
  readonly transformers?: ChooseTransformers | undefined;
  /** Addresses of resources or modules. Only they, and what they wait for, are kept. */
  readonly target?: readonly string[] | undefined;
  /** Addresses of resources or modules to leave out, with all that waits for them. */
  readonly exclude?: readonly string[] | undefined;
}

export function build(config: Config, options: BuildOptions = {}): BuiltGraph {
  const draft = new Draft(config);
  const { selection, diagnostics: invalid } = parseSelection(options.target ?? [], options.exclude ?? []);
  const tooLarge = checkVertexLimit(config);
  const reported = tooLarge ? [tooLarge] : runPipeline(draft, standardPipeline(draft, selection), options.transformers);

  const remains = (id: string): boolean => draft.graph.get(id) !== undefined;
  const assumedEdges = draft.assumedEdges.filter(({ from, to }) => remains(from) && remains(to));

  const { graph, tracker, resourceProviders, faults, latentFaults, doubts, gaps } = draft;
  const diagnostics = [...invalid, ...distinct(reported)];
  return {
    graph,
    assumedEdges,
    tracker,
    resourceProviders,
    ...selection,
    faults,
    latentFaults,
    doubts,
    diagnostics,
    gaps,
  };
}

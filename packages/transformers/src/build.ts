import type { Config, ModuleTree } from "@tfwalk/core/config/model";
import type { BuiltGraph } from "@tfwalk/core/graph/built";
import { Draft, type DraftInputs } from "@tfwalk/core/graph/draft";
import { numberWaves } from "@tfwalk/core/graph/waves";
import { NO_SCHEMAS } from "@tfwalk/core/schemas/lookup";
import { EMPTY_STATE } from "@tfwalk/core/state/state";
import { distinct } from "@tfwalk/hcl/diagnostics/distinct";
import { pipelineFor } from "./pipeline";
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

/** By default there is no state and no schema, and the operation is a plan. */
export interface BuildInputs extends BuildOptions {
  readonly given?: Partial<DraftInputs> | undefined;
  /** Modules whose providers stay in the graph, called or not. */
  readonly offering?: Iterable<ModuleTree> | undefined;
}

/** The one way into a graph. It comes back finished, with its waves and its cycles. */
export function build(config: Config, inputs: BuildInputs = {}): BuiltGraph {
  const { transformers, target = [], exclude = [], given, offering } = inputs;
  const { state = EMPTY_STATE, schemas = NO_SCHEMAS, operation = { kind: "plan" }, without } = given ?? {};
  const draft = new Draft(config, { state, schemas, operation, without });
  const { selection, diagnostics: invalid } = parseSelection(target, exclude);
  const tooLarge = checkVertexLimit(config);
  const reported = tooLarge ? [tooLarge] : runPipeline(draft, pipelineFor(draft, selection, offering), transformers);

  const remains = (id: string): boolean => draft.graph.get(id) !== undefined;
  const assumedEdges = draft.assumedEdges.filter(({ from, to }) => remains(from) && remains(to));
  const { graph, tracker, providers, planErrors, gaps } = draft;
  const diagnostics = [...invalid, ...distinct(reported)];
  const cycles = numberWaves(graph.vertices);
  return { graph, cycles, assumedEdges, tracker, providers, ...selection, planErrors, diagnostics, gaps };
}

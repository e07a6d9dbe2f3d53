export type { Reference, Referenceable } from "@tfwalk/core/addresses/reference";
export type { DependencyGraph, Edge, EdgeAttributes, EdgeReason, VertexAttributes } from "@tfwalk/core/graph/graph";
export type { GraphDraft, GraphTransformer } from "@tfwalk/core/graph/transformer";
export { defaultLimits, type Limits } from "@tfwalk/core/limits";
export type {
  GraphNode,
  GraphNodeExecutable,
  GraphNodeReferenceable,
  GraphNodeReferencer,
} from "@tfwalk/core/nodes/capabilities";
export type { Hooks } from "@tfwalk/core/walk/hooks";
export type { NodeContext } from "@tfwalk/core/walk/node-context";
export type {
  CheckReport,
  FunctionReport,
  OutputReport,
  PlanResult,
  ResourceReport,
  Step,
} from "@tfwalk/core/walk/result";
export type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
export type { Position, Range } from "@tfwalk/hcl/diagnostics/range";
export { ExactNumber } from "@tfwalk/hcl/values/data";
export type { ValueReport } from "@tfwalk/hcl/values/report";
export {
  buildGraph,
  listGraph,
  type BuildOptions,
  type GraphListing,
  type GraphOptions,
  type GraphResult,
} from "./api/build-graph";
export { openEvaluator, type EvaluationResult, type Evaluator, type EvaluatorOptions } from "./api/evaluator";
export { listFunctions, type FunctionsResult } from "./api/functions";
export { load, type Config, type LoadOptions } from "./api/load";
export { plan } from "./api/plan";
export { viewGraph, why, type ViewOptions, type ViewResult, type WhyResult } from "./api/queries";
export type { PlanOptions } from "@tfwalk/engine/start-walk";
export * from "./repository";

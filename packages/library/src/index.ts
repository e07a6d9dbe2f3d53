export type { Reference, Referenceable } from "@tfwalk/core/addresses/reference";
export type {
  DependencyGraph,
  Edge,
  EdgeAttributes,
  EdgeReason,
  GraphAttributes,
  VertexAttributes,
} from "@tfwalk/core/graph/graph";
export type { GraphDraft, GraphTransformer } from "@tfwalk/core/graph/transformer";
export { defaultLimits, type LimitSettings as Limits } from "@tfwalk/core/limits";
export type {
  GraphNode,
  GraphNodeExecutable,
  GraphNodeReferenceable,
  GraphNodeReferencer,
} from "@tfwalk/core/nodes/capabilities";
export type { CallEvent, CallResultEvent, Hooks, NodeEvent, NodeResultEvent } from "@tfwalk/core/evaluation/hooks";
export type { NodeContext, ValueResult } from "@tfwalk/core/nodes/node-context";
export type { FileInput } from "@tfwalk/core/state/file-input";
export type { VariableQuestion } from "@tfwalk/core/walk/root-inputs";
export type {
  ApplyStep,
  CheckReport,
  FunctionReport,
  OutputReport,
  PlanResult,
  ProviderReport,
  ResourceAction,
  ResourceReport,
  Step,
  StepStatus,
  WayOut,
} from "@tfwalk/core/reports/result";
export type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
export type { Position, Range } from "@tfwalk/hcl/diagnostics/range";
export { ExactNumber, type Data } from "@tfwalk/hcl/values/data";
export type { Origin } from "@tfwalk/hcl/values/origin";
export type { Mask, UnknownPart, ValueReport } from "@tfwalk/hcl/values/report";
export type { TypeJson } from "@tfwalk/hcl/values/type-json";
export { buildApplyGraph, type ApplyGraphOptions, type ApplyGraphResult } from "./api/apply-graph";
export { readArgument, type ArgumentReading } from "./api/read-argument";
export { planAsTofuJson, type TofuJsonResult } from "./api/tofu-json";
export type {
  ConfigModule,
  Declaration,
  DeclarationBase,
  ModuleCallDeclaration,
  OtherDeclaration,
  OutputDeclaration,
  ProviderDeclaration,
  ResourceDeclaration,
  VariableDeclaration,
} from "./declarations/types";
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
export type { PlanOptions } from "@tfwalk/engine/options";
export * from "./repository";
export * from "./schemas";
export * from "./unknowns";

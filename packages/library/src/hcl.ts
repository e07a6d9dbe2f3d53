export { evaluate, type EvaluateOptions, type EvaluationResult } from "./language/evaluate";
export { parseExpression, parseFile, type ParseOptions } from "./language/parse";
export { callsIn, referencesIn, walk, type Syntax, type Visitor } from "./language/visit";

export type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
export type { Position, Range } from "@tfwalk/hcl/diagnostics/range";
export type {
  Attribute,
  Block,
  Body,
  CallExpression,
  Expression,
  Step as AccessStep,
  TemplatePart,
  Traversal,
} from "@tfwalk/hcl/syntax/ast";
export type { ParsedExpression, ParsedFile } from "@tfwalk/hcl/syntax/parser";
export type { ValueReport } from "@tfwalk/hcl/values/report";

import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { ValueReport } from "@tfwalk/hcl/values/report";
import type { Step } from "./step";

export type NodeEvent = Omit<Step, "status">;

export interface NodeResultEvent extends Step {
  readonly diagnostics: readonly Diagnostic[];
}

/** Sensitive values are hidden, unless the plan is asked to show them. */
export interface CallEvent {
  readonly function: string;
  readonly supplier: string;
  readonly args: readonly ValueReport[];
  readonly range: Range;
}

export interface CallResultEvent extends CallEvent {
  /** Absent where the call failed. */
  readonly result?: ValueReport | undefined;
}

/**
 * Hooks see the real order of the walk, and their events are frozen. One that returns `"halt"` stops the walk, and so
 * does one that throws. The walk awaits a node hook's promise; call hooks run inside evaluation, so they cannot wait.
 */
export interface Hooks {
  /** The graph is built, and has this many vertices. */
  beforeWalk?(event: { readonly steps: number }): unknown;
  beforeNode?(event: NodeEvent): unknown;
  afterNode?(event: NodeResultEvent): unknown;
  /** Calls are memoised, so a repeated one reaches neither the provider nor the hooks. */
  beforeCall?(event: CallEvent): unknown;
  afterCall?(event: CallResultEvent): unknown;
}

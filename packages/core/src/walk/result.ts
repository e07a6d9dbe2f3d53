import type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { ValueReport } from "@tfwalk/hcl/values/report";

/** `skipped` follows a failed dependency, and `cancelled` a halt or an abort. */
export type StepStatus = "done" | "failed" | "skipped" | "cancelled";

export interface Step {
  readonly id: string;
  readonly kind: string;
  readonly address: string;
  readonly module: string;
  readonly bookkeeping: boolean;
  readonly wave: number;
  readonly status: StepStatus;
}

export interface OutputReport extends ValueReport {
  /** Against the state; with no state, always `create`. It is `unknown` where tfwalk lacks the value to compare. */
  readonly action: "create" | "update" | "no-op" | "unknown";
  /** What the state holds, unless the action is `create` or `no-op`. */
  readonly before?: ValueReport | undefined;
}

/**
 * `exists` says only that the state holds the instance: whether it changes is for its provider to decide.
 * `no-op`, `update` and `replace` are given only where tfwalk is exact. `deferred` stands for instances that it cannot list.
 */
export type ResourceAction =
  | "create"
  | "destroy"
  | "move"
  | "import"
  | "forget"
  | "exists"
  | "no-op"
  | "update"
  | "replace"
  | "read"
  | "open"
  | "deferred";

export interface ResourceReport {
  /** With its keys: `module.net[0].aws_subnet.this["a"]`. */
  readonly address: string;
  readonly mode: "managed" | "data" | "ephemeral";
  readonly type: string;
  readonly action: ResourceAction;
  /** Where the state has it, if that differs. */
  readonly previousAddress?: string | undefined;
  readonly importId?: string | undefined;
  /** The written arguments that differ from the state, or may. */
  readonly changedArguments?: readonly string[] | undefined;
  /** An object of the written arguments and nested blocks. Only with `showValues`. */
  readonly values?: ValueReport | undefined;
}

export interface CheckReport {
  /** The instance that is checked, such as `module.net[0].var.cidr`. */
  readonly address: string;
  readonly kind: "validation" | "precondition" | "postcondition" | "assertion";
  readonly status: "pass" | "fail" | "unknown";
  /** On a failure. */
  readonly message?: string | undefined;
  readonly range: Range;
}

/** One function of one provider configuration. */
export interface FunctionReport {
  /** As the configuration calls it: `provider::tester::main_a`. */
  readonly name: string;
  /** The vertex of the configuration that supplies it. */
  readonly supplier: string;
  /** `lua`, `javascript`, `symbols`, `built-in`, `plugin` or `in-process`. */
  readonly runtime: string;
  /** Such as `label(name string, parts ...string) string`. Absent where the provider did not start, or lacks the function. */
  readonly signature?: string | undefined;
  readonly description?: string | undefined;
  readonly callSites: readonly Range[];
}

export interface PlanResult {
  /** `halted` by a hook, or `aborted` by the signal. Both come with an error diagnostic. */
  readonly status: "complete" | "failed" | "halted" | "aborted";
  /** By wave and then by name, whatever order the walk really took. */
  readonly steps: readonly Step[];
  readonly outputs: Readonly<Record<string, OutputReport>>;
  /** The outputs that only the state holds. */
  readonly removedOutputs: Readonly<Record<string, ValueReport>>;
  readonly resources: readonly ResourceReport[];
  readonly checks: readonly CheckReport[];
  /** The functions that the configuration calls. */
  readonly functions: readonly FunctionReport[];
  /** Those of loading and of building the graph included. */
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}

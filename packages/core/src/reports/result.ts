import type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { ValueReport } from "@tfwalk/hcl/values/report";
import type { CheckReport } from "../evaluation/notes";
import type { Step, StepStatus } from "../evaluation/step";

export type { CheckReport, Step, StepStatus };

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
  readonly name: string;
  /** The instance of its module, with keys; empty for the root. */
  readonly module: string;
  /** Under `count` or `for_each`. */
  readonly key?: number | string | undefined;
  /** The key of an old object that a failed replacement left behind. */
  readonly deposed?: string | undefined;
  /** Its block's header, where it has a block. */
  readonly range?: Range | undefined;
  /** The address of its provider configuration, as in `providers`. Absent where it is deferred. */
  readonly provider?: string | undefined;
  readonly action: ResourceAction;
  /** As in OpenTofu's JSON, such as `["delete", "create"]`. Absent unless it is certain. */
  readonly actions?: readonly string[] | undefined;
  /** Where `actions` is absent, each that it could be. The order of an apply assumes the first. */
  readonly possibleActions?: readonly (readonly string[])[] | undefined;
  /** OpenTofu's `action_reason`, such as `replace_because_tainted`. */
  readonly reason?: string | undefined;
  /** The attributes whose change forces a replacement. */
  readonly replacePaths?: readonly (readonly (string | number)[])[] | undefined;
  /** Where the state has it, if that differs. */
  readonly previousAddress?: string | undefined;
  readonly importId?: string | undefined;
  /** The written arguments that differ from the state, or may, and the attributes whose hidden value certainly changes. */
  readonly changedArguments?: readonly string[] | undefined;
  /** An object of the written arguments and nested blocks. Only with `showValues`. `readArgument` reads it safely. */
  readonly values?: ValueReport | undefined;
  /** The whole object before and after a certain action. Only with `showValues`, and where its type has a schema. */
  readonly before?: ValueReport | undefined;
  readonly after?: ValueReport | undefined;
}

/** One provider configuration that the plan uses, or one instance of it under `for_each`. */
export interface ProviderReport {
  /** Such as `provider["registry.opentofu.org/hashicorp/aws"].west`. */
  readonly address: string;
  /** Such as `registry.opentofu.org/hashicorp/aws`. */
  readonly source: string;
  readonly alias?: string | undefined;
  readonly key?: string | undefined;
  readonly module: string;
  /** Absent where it has no block. */
  readonly range?: Range | undefined;
  /** An object of the written arguments and nested blocks, such as `default_tags`. Only with `showValues`. */
  readonly values?: ValueReport | undefined;
}

/** One real action of an apply. A replacement has two. */
export interface ApplyStep {
  /** Its vertex in the graph of the apply. */
  readonly id: string;
  readonly address: string;
  readonly action: "create" | "update" | "destroy" | "forget" | "read";
  /** 1 where it waits for no other action, else one more than the highest of those. */
  readonly wave: number;
  readonly replacement?: true | undefined;
  /** Only a provider could decide the action, so this one is assumed. */
  readonly assumed?: true | undefined;
  /** For a destroy that comes before its replacement: the wave in which the instance exists again. */
  readonly downUntil?: number | undefined;
  /** The provisioners that it would run, in order. */
  readonly provisioners?: readonly { readonly type: string; readonly range: Range }[] | undefined;
}

/** An edit or a first step with which the graph of the apply was built, and had no cycle. */
export interface WayOut {
  readonly kind: "set-create-before-destroy" | "drop-create-before-destroy" | "remove-depends-on" | "target-first";
  /** The blocks to edit, or the addresses to target. */
  readonly addresses: readonly string[];
  /** The line to change. */
  readonly range?: Range | undefined;
  readonly description: string;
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
  readonly providers: readonly ProviderReport[];
  /** By wave and then by name. Empty with no state, and after an error. */
  readonly applyOrder: readonly ApplyStep[];
  /** For a cycle in the apply. */
  readonly waysOut: readonly WayOut[];
  readonly checks: readonly CheckReport[];
  /** The functions that the configuration calls. */
  readonly functions: readonly FunctionReport[];
  /** Those of loading and of building the graph included. */
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}

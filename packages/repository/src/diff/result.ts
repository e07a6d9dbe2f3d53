import type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { ValueReport } from "@tfwalk/hcl/values/report";

/** An edited line, or a changed file, that leads to a change. */
export interface DiffCause {
  /** Relative to the root module. */
  readonly file: string;
  /** Undefined for a file that is read as data. */
  readonly range: Range | undefined;
  /** The line is gone, so the range is in the earlier revision. */
  readonly removed: boolean;
}

/** A value on one side of a change. */
export interface DiffValue extends ValueReport {
  /** For an unknown, what it is computed from, as in `"arn:${aws_vpc.main.id}"`. */
  readonly expression?: string | undefined;
}

export interface ArgumentDiff {
  /** Such as `tags.Name` or `ingress[1].port`. It goes on inside a string that holds JSON or YAML. Empty for all of an output. */
  readonly path: string;
  /** Undefined on the side that lacks it. */
  readonly before: DiffValue | undefined;
  readonly after: DiffValue | undefined;
  /** Otherwise the two may turn out to be the same. */
  readonly certain: boolean;
}

/**
 * `moved` means that nothing else changes. `may-change` is for what differs only in unknown values or in their order,
 * or depends on something that changes.
 */
export type ChangeKind = "added" | "removed" | "forgotten" | "moved" | "changed" | "may-change";

/** An output, a provider configuration, a module call or a setting that differs. */
export interface ItemDiff {
  readonly address: string;
  readonly change: ChangeKind;
  readonly arguments: readonly ArgumentDiff[];
  /** The addresses of the changed things that it depends on, and the changed files that it names. */
  readonly because: readonly string[];
  readonly causes: readonly DiffCause[];
}

export interface ResourceDiff extends ItemDiff {
  readonly mode: "managed" | "data";
  readonly type: string;
  readonly previousAddress?: string | undefined;
  /** An `import` block brings it in, so it is not created. */
  readonly imported?: true | undefined;
  /** What a plan would do to it, where a state or the language itself tells: `update`, `replace` or `no-op`. */
  readonly action?: string | undefined;
}

export interface DiffResult {
  /** False only where an apply is known to change nothing. A move alone is no change. */
  readonly changed: boolean;
  /** What is destroyed comes first. */
  readonly resources: readonly ResourceDiff[];
  /** Blocks whose instances cannot be listed, compared as one. `[*]` stands for their keys. */
  readonly deferred: readonly ResourceDiff[];
  readonly outputs: readonly ItemDiff[];
  /** Provider configurations, and the versions of providers. */
  readonly providers: readonly ItemDiff[];
  /** Calls of remote modules: their versions, and the arguments of those that are not installed. */
  readonly modules: readonly ItemDiff[];
  /** The backend, the settings of the deployment and of Terragrunt, and those of blocks, such as `lifecycle`. */
  readonly settings: readonly ItemDiff[];
  /** Removed instances whose arguments match an added one's, and that a `moved` block would keep. */
  readonly suggestedMoves: readonly { readonly from: string; readonly to: string }[];
  readonly diagnostics: readonly Diagnostic[];
  /** Only those that the change reaches. */
  readonly gaps: readonly Gap[];
}

export const NO_DIFFERENCES = {
  resources: [],
  deferred: [],
  outputs: [],
  providers: [],
  modules: [],
  settings: [],
  suggestedMoves: [],
} as const;

/** A diff with a gap is never "no change". */
export function withGaps(result: DiffResult, gaps: readonly Gap[]): DiffResult {
  return gaps.length === 0 ? result : { ...result, changed: true, gaps: [...result.gaps, ...gaps] };
}

import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { MappingValue, Value } from "@tfwalk/hcl/values/value";
import type { Certainty } from "../../changes/certainty";
import type { Change, Verdict } from "../../changes/change";
import type { Resource } from "../../config/model";
import type { EvaluatedBody } from "../../evaluation/body";
import type { MockValues } from "../../mocks/overrides";
import type { ResourceSchema } from "../../schemas/schema";
import type { StoredInstance } from "../../state/state";

/** A block's body in one instance: as it is written, or decoded where its type has a schema. */
export type Written =
  | { readonly kind: "plain"; readonly body: EvaluatedBody }
  | { readonly kind: "typed"; readonly schema: ResourceSchema; readonly config: MappingValue };

/** All that is known of one resource instance before its action is decided. */
export interface InstanceFacts<Body extends Written = Written> {
  readonly address: string;
  readonly resource: Resource;
  readonly written: Body;
  readonly stored: StoredInstance | undefined;
  /** Set where an `import` block brings it in. */
  readonly importing: Change["importing"];
  /** Whether the caller or `replace_triggered_by` asks for a replacement. */
  readonly forced: Certainty;
  /** For a data source: whether something that it depends on is going to change. */
  readonly waits: Certainty;
  readonly mocked: MockValues | undefined;
}

export type PlainFacts = InstanceFacts<Extract<Written, { kind: "plain" }>>;
export type TypedFacts = InstanceFacts<Extract<Written, { kind: "typed" }>>;

export interface Outcome extends Verdict {
  /** What references to the instance give. */
  readonly value: Value;
  /** What the state holds. */
  readonly before?: Value | undefined;
  /** Why its provider, which was asked, gave no answer: the end of a sentence about the provider. */
  readonly unanswered?: string | undefined;
  /** For a data source that OpenTofu would read while planning, and tfwalk did not. */
  readonly unread?: "unknown" | "from-state" | undefined;
}

/** The outcome is absent after an error. */
export interface Decided {
  readonly outcome: Outcome | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

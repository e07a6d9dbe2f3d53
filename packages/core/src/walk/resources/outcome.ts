import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Value } from "@tfwalk/hcl/values/value";
import type { Resource } from "../../config/model";
import type { StoredInstance } from "../../state/state";
import type { EvaluatedBody } from "../body";
import type { ResourceAction } from "../result";

/** `maybe` where the answer is a provider's, or rests on an offline unknown. */
export type Certainty = "yes" | "no" | "maybe";

/** All that is known of one resource instance before its action is decided. */
export interface InstanceFacts {
  readonly address: string;
  readonly resource: Resource;
  readonly body: EvaluatedBody;
  readonly stored: StoredInstance | undefined;
  readonly importId: string | undefined;
  /** Whether it is tainted, or `replace_triggered_by` fires. */
  readonly mustReplace: Certainty;
  readonly mocked: ReadonlyMap<string, Value> | undefined;
}

export interface Outcome {
  /** What references to the instance give. */
  readonly value: Value;
  readonly action: ResourceAction;
  /** Whether an object that exists already is updated or replaced. */
  readonly changes: Certainty;
  /** What the state holds. */
  readonly before?: Value | undefined;
  readonly changedArguments?: readonly string[] | undefined;
  readonly diagnostics?: readonly Diagnostic[] | undefined;
}

export function strongest(certainties: readonly Certainty[]): Certainty {
  if (certainties.includes("yes")) return "yes";
  return certainties.includes("maybe") ? "maybe" : "no";
}

/** Whether `after` differs from `before`. An unknown that waits for apply counts as a change, as it does in a plan. */
export function certaintyOfChange(isSame: boolean, after: Value): Certainty {
  if (after.origin?.offline === true) return "maybe";
  return isSame && after.whollyKnown ? "no" : "yes";
}

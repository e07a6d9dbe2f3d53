import type { Value } from "@tfwalk/hcl/values/value";
import type { ResourceInstanceAddress } from "../addresses/instance";
import type { StoredProvider } from "../addresses/stored-provider";
import type { Resource } from "../config/model";
import type { ValuePath } from "../schemas/parts";
import type { ResourceSchema } from "../schemas/schema";
import type { StoredInstance } from "../state/state";
import type { Protection } from "./prevent-destroy";

/** What an apply does to one object. A data source that is read while planning has `no-op`. */
export type Action = "no-op" | "create" | "read" | "update" | "replace" | "delete" | "forget" | "open";

/** OpenTofu's `action_reason`. */
export type ActionReason =
  | "replace_because_tainted"
  | "replace_because_cannot_update"
  | "replace_by_request"
  | "replace_by_triggers"
  | "delete_because_no_resource_config"
  | "delete_because_no_module"
  | "delete_because_no_move_target"
  | "delete_because_wrong_repetition"
  | "delete_because_count_index"
  | "delete_because_each_key"
  | "delete_because_enabled_false"
  | "forgot_because_lifecycle_destroy_in_config"
  | "forgot_because_lifecycle_destroy_in_state"
  | "read_because_config_unknown"
  | "read_because_dependency_pending"
  | "read_because_check_nested";

/** An action, and how sure tfwalk is of it. */
export interface Verdict {
  /** Where it is not certain, the one that the order of an apply assumes. */
  readonly action: Action;
  /** The other actions that it may be. Empty where it is certain. */
  readonly alternatives: readonly Action[];
  /** It has alternatives only because a provider might see a difference, and tfwalk sees none. */
  readonly presumed?: boolean | undefined;
  readonly reason?: ActionReason | undefined;
  /** The attributes whose change forces the replacement. */
  readonly replacePaths?: readonly ValuePath[] | undefined;
  /** The arguments that differ from the state, or may. */
  readonly changedArguments?: readonly string[] | undefined;
}

/** What a plan says of one object. Every report, and the graph of the apply, is made from these. */
export interface Change extends Verdict {
  readonly address: ResourceInstanceAddress;
  /** `address`, printed. */
  readonly name: string;
  readonly deposed?: string | undefined;
  readonly previousAddress?: ResourceInstanceAddress | undefined;
  /** A replacement creates the new object before it destroys the old one. */
  readonly createsFirst: boolean;
  /** A replacement forgets the old object, and does not destroy it. */
  readonly forgets?: boolean | undefined;
  /** What a computed `prevent_destroy` gave. */
  readonly protection?: Protection | undefined;
  /** Its `id` is undefined where it is not known. */
  readonly importing?: { readonly id: string | undefined } | undefined;
  /** The provider configuration that serves it. */
  readonly provider: StoredProvider;
  /** Undefined where its block is gone. */
  readonly resource: Resource | undefined;
  readonly schema?: ResourceSchema | undefined;
  readonly before?: Value | undefined;
  readonly after?: Value | undefined;
  /** An object of the written arguments and nested blocks. */
  readonly written?: Value | undefined;
}

/** Instances that tfwalk cannot list, or a stored object whose fate it cannot tell. */
export interface Deferral {
  readonly address: ResourceInstanceAddress;
  readonly previousAddress?: ResourceInstanceAddress | undefined;
  readonly deposed?: string | undefined;
  readonly resource: Resource | undefined;
}

export const CERTAIN: readonly Action[] = [];

export function isCertain({ alternatives }: Verdict): boolean {
  return alternatives.length === 0;
}

/** As OpenTofu's JSON lists an action. */
export function stepsOf(action: Action, createsFirst: boolean, forgets = false): string[] {
  if (action !== "replace") return [action];
  if (forgets) return ["forget", "create"];
  return createsFirst ? ["create", "delete"] : ["delete", "create"];
}

/** Names one object: an instance can have deposed ones beside its current one. */
export function objectName({ name, deposed }: Pick<Change, "name" | "deposed">): string {
  return deposed === undefined ? name : `${name} (deposed object ${deposed})`;
}

/** Why `destroy = false` keeps an object, if it does. The state remembers the setting after its block is gone. */
export function whyKept(
  resource: Resource | undefined,
  stored: Pick<StoredInstance, "skipDestroy">,
): ActionReason | undefined {
  if (resource?.skipDestroy === true) return "forgot_because_lifecycle_destroy_in_config";
  return stored.skipDestroy ? "forgot_because_lifecycle_destroy_in_state" : undefined;
}

import type { JsonObject } from "@tfwalk/hcl/syntax/json";
import type { Value } from "@tfwalk/hcl/values/value";
import type { InstanceAddress } from "../addresses/instance";
import type { Path } from "./paths";

export type ResourceInstanceAddress = InstanceAddress & { readonly resource: NonNullable<InstanceAddress["resource"]> };

export interface StoredInstance {
  readonly address: ResourceInstanceAddress;
  /** Its address in the state file, where a move has changed that. */
  readonly movedFrom?: ResourceInstanceAddress | undefined;
  /** Still JSON, because only some types have a schema to read it by. */
  readonly attributes: JsonObject;
  readonly sensitivePaths: readonly Path[];
  readonly tainted: boolean;
  /** The key of an old object that a replacement left behind. */
  readonly deposed: string | undefined;
}

export interface State {
  readonly instances: readonly StoredInstance[];
  /** A sensitive output is marked. */
  readonly outputs: ReadonlyMap<string, Value>;
}

/** Only its provider knows what becomes of such an object. */
export function movesBetweenTypes(stored: StoredInstance | undefined): boolean {
  return stored?.movedFrom !== undefined && stored.movedFrom.resource.type !== stored.address.resource.type;
}

import { lazy } from "@tfwalk/hcl/lazy";
import type { JsonObject } from "@tfwalk/hcl/syntax/json";
import type { Value } from "@tfwalk/hcl/values/value";
import type { ResourceInstanceAddress } from "../addresses/instance";
import type { StoredProvider } from "../addresses/stored-provider";
import type { Path } from "./paths";

/** One object of a resource instance, as the state records it. */
export interface StoredInstance {
  readonly address: ResourceInstanceAddress;
  /** Its address in the state file, where a move has changed that. */
  readonly movedFrom?: ResourceInstanceAddress | undefined;
  /** The key of an old object that a replacement left behind. */
  readonly deposed: string | undefined;
  readonly provider: StoredProvider;
  /** Still JSON, because only some types have a schema to read it by. */
  readonly attributes: JsonObject;
  readonly schemaVersion: number;
  /** Its provider's own data, in base64. */
  readonly private: string | undefined;
  readonly sensitivePaths: readonly Path[];
  readonly tainted: boolean;
  readonly createBeforeDestroy: boolean;
  /** It is to be forgotten where it would be destroyed. */
  readonly skipDestroy: boolean;
  /** The addresses, with no keys, of all the resources that it depended on when it was applied. */
  readonly dependencies: readonly string[];
  /**
   * Set by a refresh: it also depends on all that its block depends on now. Those are not listed, because along a chain
   * of resources their number grows with the square of its length.
   */
  readonly dependsAsConfigured?: true | undefined;
}

/** It is frozen. Moves, a refresh and a trial apply each give a new one. */
export interface State {
  readonly instances: readonly StoredInstance[];
  /** A sensitive output is marked. */
  readonly outputs: ReadonlyMap<string, Value>;
}

export const EMPTY_STATE: State = { instances: [], outputs: new Map() };

const immer = lazy(() => require("immer") as typeof import("immer"));

/** An object in a draft of the state. */
export type DraftInstance = { -readonly [Field in keyof StoredInstance]: StoredInstance[Field] };

/** The state with the changes that `change` makes to a draft of its objects. Those that it leaves alone are shared. */
export function changeState(state: State, change: (instances: DraftInstance[]) => void): State {
  if (state.instances.length === 0) return state;
  // Immer's own type for a draft would reach into the syntax of the attributes, which nothing edits.
  const instances = immer().produce<readonly unknown[]>(state.instances, (draft) => change(draft as DraftInstance[]));
  return { ...state, instances: instances as readonly StoredInstance[] };
}

/** Only its provider knows what becomes of such an object. */
export function movesBetweenTypes(stored: StoredInstance | undefined): boolean {
  return stored?.movedFrom !== undefined && stored.movedFrom.resource.type !== stored.address.resource.type;
}

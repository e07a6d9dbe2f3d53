import type { JsonObject } from "@tfwalk/hcl/syntax/json";
import type { MappingValue, NullValue } from "@tfwalk/hcl/values/value";
import type { ResourceMode } from "../addresses/resource";
import type { ProviderSchema } from "../schemas/lookup";
import type { ValuePath } from "../schemas/parts";
import type { ProviderProblem } from "./problem";

export type ProviderAnswer<Result> =
  /** Its diagnostics are warnings. */
  | { readonly kind: "result"; readonly result: Result; readonly diagnostics: readonly ProviderProblem[] }
  /** The provider rejects the input, and would under OpenTofu too. */
  | { readonly kind: "errors"; readonly diagnostics: readonly ProviderProblem[] }
  | Undecided;

/** The provider cannot answer here, which is a gap and no error. */
export interface Undecided {
  readonly kind: "undecided";
  /** `impure` is a data source that is never read. */
  readonly cause: "network" | "crash" | "timeout" | "unconfigured" | "impure";
  /** The end of a sentence about the provider, which quotes no value: "asked for the network". */
  readonly reason: string;
}

/** A provider in this process may answer at once. */
export type Answering<Result> = ProviderAnswer<Result> | Promise<ProviderAnswer<Result>>;

/** An object as a state holds it. */
export interface StoredObject {
  readonly type: string;
  /** The state's `schema_version`. */
  readonly version: number;
  readonly attributes: JsonObject;
  readonly private?: Uint8Array | undefined;
}

/** An object in the form of its type's current schema. */
export interface CurrentObject {
  readonly value: MappingValue;
  readonly private?: Uint8Array | undefined;
}

export interface PlanRequest {
  readonly type: string;
  /** Null for an object that is to be created. */
  readonly prior: MappingValue | NullValue;
  readonly proposed: MappingValue;
  readonly config: MappingValue;
  readonly private?: Uint8Array | undefined;
}

export interface PlannedObject {
  readonly planned: MappingValue;
  /** A change at one of these paths needs a replacement. A path may be listed although nothing changes there. */
  readonly requiresReplace: readonly ValuePath[];
  readonly private?: Uint8Array | undefined;
  /** The plan may depart from the configuration, so `ignore_changes` must be applied to it again. */
  readonly legacyTypeSystem: boolean;
}

/**
 * What a provider decides about resources. Nothing here changes anything, and no method throws or rejects. Values fit
 * the type's schema, are unmarked, and may hold unknowns. An unknown in an answer may lack its origin.
 */
export interface ResourceProvider {
  readonly schema: ProviderSchema;
  validate(mode: ResourceMode, type: string, config: MappingValue): Answering<undefined>;
  upgradeState(stored: StoredObject): Answering<CurrentObject>;
  /** For a `moved` block between types. `provider` is the source address that the state gives the object. */
  moveState(stored: StoredObject & { readonly provider: string }, type: string): Answering<CurrentObject>;
  plan(request: PlanRequest): Answering<PlannedObject>;
  /** The object that an import gives, where the provider knows it without asking anything. */
  importedObject?(type: string, id: string): MappingValue;
  /** Whether the data source only computes, so that `readData` may read it. */
  isPure(type: string): boolean;
  /** `config` is wholly known. */
  readData(type: string, config: MappingValue): Answering<MappingValue>;
}

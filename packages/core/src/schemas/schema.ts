import type { Type } from "@tfwalk/hcl/values/type";
import { perObject } from "../per-object";

/** The arguments and nested blocks that a block takes. */
export interface BlockSchema {
  readonly attributes: ReadonlyMap<string, AttributeSchema>;
  readonly blocks: ReadonlyMap<string, NestedSchema>;
}

export type BlockNesting = "single" | "group" | "list" | "set" | "map";

/** One type of nested block, or the objects inside an attribute. */
export interface NestedSchema {
  readonly nesting: BlockNesting;
  readonly schema: BlockSchema;
  readonly minItems?: number | undefined;
  /** Zero means no limit. */
  readonly maxItems?: number | undefined;
}

export interface AttributeSchema {
  /** What a written value is converted to. With `nested`, it has optional attributes. */
  readonly type: Type;
  /** The objects inside it, where their attributes have flags of their own. */
  readonly nested?: NestedSchema | undefined;
  readonly description?: string | undefined;
  readonly required?: boolean | undefined;
  /** Matters only beside `computed`, where it says that the configuration may set the attribute too. */
  readonly optional?: boolean | undefined;
  readonly computed?: boolean | undefined;
  readonly sensitive?: boolean | undefined;
  /** The provider is given its value, and no plan or state holds it. */
  readonly writeOnly?: boolean | undefined;
  readonly deprecated?: boolean | undefined;
}

/** The schema of a resource type, a data source or an ephemeral resource. */
export interface ResourceSchema {
  /** A state that records another version must be upgraded by the provider before it is read. */
  readonly version: number;
  readonly block: BlockSchema;
}

export const NO_BLOCKS: BlockSchema["blocks"] = new Map();

/** Only its provider sets it. */
export function isReadOnly({ computed, optional }: AttributeSchema): boolean {
  return computed === true && optional !== true;
}

/** The older provider SDK gives each type an `id` that may be written. The newer one leaves that to the provider's author. */
export function isFromOlderSdk({ attributes }: BlockSchema): boolean {
  return attributes.get("id")?.optional === true;
}

/** The objects under a name, whether they are written as blocks or as an attribute. */
export function nestedIn({ attributes, blocks }: BlockSchema, name: string): NestedSchema | undefined {
  return blocks.get(name) ?? attributes.get(name)?.nested;
}

/** Remembers what `compute` gives for each schema, since a plan asks once for each instance. */
export function perSchema<Result>(compute: (schema: BlockSchema) => Result): (schema: BlockSchema) => Result {
  return perObject(compute);
}

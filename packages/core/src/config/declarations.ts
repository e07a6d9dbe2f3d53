import type * as model from "./model";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Block } from "@tfwalk/hcl/syntax/ast";
import type { Decoder, Summary } from "../decoding/decoder";
import { resourceTerms } from "./blocks/resource";
import {
  mergeAction,
  mergeModuleCall,
  mergeOutput,
  mergeProvider,
  mergeResource,
  mergeVariable,
  type Merge,
} from "./overrides";

/** What differs between the kinds of declaration that have a name. */
interface Kind<T> {
  /** How to speak of one, before its name. */
  readonly prefix: string;
  /** The summary for a second one of the same name. */
  duplicate(declaration: T): Summary;
  /** The summary for an override that has no original. */
  missing(declaration: T): string;
  readonly merge: Merge<T>;
}

export const variableKind: Kind<model.Variable> = {
  prefix: "var.",
  duplicate: () => "Duplicate variable declaration",
  missing: () => "Missing base variable declaration to override",
  merge: mergeVariable,
};
export const localKind: Kind<model.Local> = {
  prefix: "local.",
  duplicate: () => "Duplicate local value definition",
  missing: () => "Missing base local value definition to override",
  merge: (_, override) => override,
};
export const outputKind: Kind<model.Output> = {
  prefix: "output.",
  duplicate: () => "Duplicate output definition",
  missing: () => "Missing base output definition to override",
  merge: mergeOutput,
};
export const moduleCallKind: Kind<model.ModuleCall> = {
  prefix: "module.",
  duplicate: () => "Duplicate module call",
  missing: () => "Missing module call to override",
  merge: mergeModuleCall,
};
export const providerKind: Kind<model.ProviderBlock> = {
  prefix: "provider ",
  duplicate: () => "Duplicate provider configuration",
  missing: () => "Missing base provider configuration for override",
  merge: mergeProvider,
};
export const resourceKind: Kind<model.Resource> = {
  prefix: "",
  duplicate: ({ address }) => ({
    code: "duplicate-resource-configuration",
    text: `Duplicate ${resourceTerms[address.mode].duplicate} "${address.type}" configuration`,
  }),
  missing: ({ address }) => `Missing ${resourceTerms[address.mode].noun} to override`,
  merge: mergeResource,
};

export const actionKind: Kind<model.Action> = {
  prefix: "",
  duplicate: () => "Duplicate action configuration",
  missing: () => "Missing action to override",
  merge: mergeAction,
};

/** Adds a declaration under a new name or, from an override file, merges it into its original. */
export function declare<T extends { readonly range: Range }>(
  declared: Map<string, T>,
  kind: Kind<T>,
  name: string,
  declaration: T,
  block: Block,
  decoder: Decoder,
): void {
  const base = declared.get(name);
  if (!decoder.isOverride) {
    if (base === undefined) declared.set(name, declaration);
    else
      decoder.duplicate(
        kind.duplicate(declaration),
        `A declaration of ${kind.prefix}${name}`,
        base.range,
        declaration.range,
      );
  } else if (base === undefined) {
    const detail = `No ordinary file declares ${kind.prefix}${name}. Declare it there, or remove this override.`;
    decoder.error(kind.missing(declaration), detail, declaration.range);
  } else declared.set(name, kind.merge(base, declaration, block, decoder));
}

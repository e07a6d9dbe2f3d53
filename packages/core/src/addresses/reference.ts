import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { ProviderFunctionName, SymbolFunctionName } from "./function";
import { formatFunctionName } from "./function";
import { formatResource, type ResourceAddress } from "./resource";

/** What an expression can wait for, in the terms of the module where it is written. */
export type Referenceable =
  DeclaredSubject | { readonly kind: "function"; readonly function: ProviderFunctionName | SymbolFunctionName };

export type DeclaredSubject =
  | { readonly kind: "variable"; readonly name: string }
  | { readonly kind: "local"; readonly name: string }
  | { readonly kind: "symbols"; readonly name: string }
  | { readonly kind: "resource"; readonly resource: ResourceAddress }
  | { readonly kind: "module"; readonly name: string }
  | { readonly kind: "module-output"; readonly module: string; readonly name: string };

export interface Reference {
  readonly subject: Referenceable;
  readonly range?: Range | undefined;
  /** The path of the module where it is written, where that is not the node's own. */
  readonly module?: string | undefined;
  /** The meta-argument that holds it, such as `depends_on`. */
  readonly via?: string | undefined;
}

export function formatReferenceable(subject: Referenceable): string {
  switch (subject.kind) {
    case "variable":
      return `var.${subject.name}`;
    case "local":
      return `local.${subject.name}`;
    case "symbols":
      return `symbols.${subject.name}`;
    case "resource":
      return formatResource(subject.resource);
    case "module":
      return `module.${subject.name}`;
    case "module-output":
      return `module.${subject.module}.${subject.name}`;
    case "function":
      return formatFunctionName(subject.function);
  }
}

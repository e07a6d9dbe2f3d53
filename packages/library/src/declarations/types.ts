import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Attribute, Block } from "@tfwalk/hcl/syntax/ast";

/** A module at one place in the tree of calls. */
export interface ConfigModule {
  /** Such as `module.net.module.subnets`, with no keys; empty for the root. */
  readonly address: string;
  /** The value of `path.module`. Undefined where the module is not installed or failed to load. */
  readonly directory: string | undefined;
  /** In the order of the files, with overrides applied. Two calls of one folder share this list. */
  readonly declarations: readonly Declaration[];
}

/** More kinds may come. */
export type Declaration =
  | VariableDeclaration
  | OutputDeclaration
  | ResourceDeclaration
  | ModuleCallDeclaration
  | ProviderDeclaration
  | OtherDeclaration;

export interface DeclarationBase {
  /** Within its module: `var.name`, `aws_vpc.main`, `provider.aws.west`. For a block with no name, its type. */
  readonly address: string;
  /** The header of its block, or the whole of a local. */
  readonly range: Range;
  /** What it refers to, by addresses in the same module. A module's output is `module.NAME.OUTPUT`. */
  readonly references: readonly { readonly address: string; readonly range: Range }[];
  /** As it is written, and then in each override file. It may hold secrets, so copies and JSON leave it out. */
  readonly syntax: readonly (Block | Attribute)[];
}

export interface VariableDeclaration extends DeclarationBase {
  readonly kind: "variable";
  readonly name: string;
  readonly description: string | undefined;
  /** Such as `list(string)`. Undefined where none is written. */
  readonly type: string | undefined;
  readonly required: boolean;
  readonly nullable: boolean;
  readonly sensitive: boolean;
  readonly ephemeral: boolean;
  readonly deprecated: string | undefined;
}

export interface OutputDeclaration extends DeclarationBase {
  readonly kind: "output";
  readonly name: string;
  readonly description: string | undefined;
  readonly sensitive: boolean;
  readonly ephemeral: boolean;
  readonly deprecated: string | undefined;
}

export interface ResourceDeclaration extends DeclarationBase {
  readonly kind: "resource" | "data" | "ephemeral";
  readonly type: string;
  readonly name: string;
  /** As the module names the configuration: `aws` or `aws.west`. */
  readonly provider: string;
  readonly repetition: "count" | "for_each" | "enabled" | undefined;
}

export interface ModuleCallDeclaration extends DeclarationBase {
  readonly kind: "module";
  readonly name: string;
  /** Undefined where it is computed. Credentials in a URL are masked. */
  readonly source: string | undefined;
  /** The constraint. Undefined where there is none, or it is computed. */
  readonly version: string | undefined;
  /** The names of the variables that it sets. */
  readonly arguments: readonly string[];
  readonly repetition: "count" | "for_each" | "enabled" | undefined;
}

export interface ProviderDeclaration extends DeclarationBase {
  readonly kind: "provider";
  readonly name: string;
  readonly alias: string | undefined;
  /** Such as `registry.opentofu.org/hashicorp/aws`. */
  readonly source: string;
}

export interface OtherDeclaration extends DeclarationBase {
  readonly kind: "local" | "check" | "action" | "import" | "moved" | "removed" | "terraform";
}

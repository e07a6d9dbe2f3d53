import type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { FileSystem } from "@tfwalk/hcl/file-system";
import type { Attribute, Block, Body, Expression, Traversal } from "@tfwalk/hcl/syntax/ast";
import type { TypeConstraint } from "@tfwalk/hcl/values/constraint";
import type { Value } from "@tfwalk/hcl/values/value";
import type { InstanceAddress } from "../addresses/instance";
import type { ProviderSource } from "../addresses/provider";
import type { ResourceAddress } from "../addresses/resource";
import type { Condition, Foreign } from "../decoding/model";
import type { HeldFiles } from "../files/overlay";
import type { Limits } from "../limits";
import type { SymbolTable } from "../symbols/table";
import type { VariableInputs } from "./inputs/inputs";
import type { Preset } from "./preset";

// In every declaration, `range` is its header (a local's is its whole line), and `extent` is the whole block.

export interface Config {
  /** Absolute. File names in ranges are relative to it, with forward slashes. */
  readonly directory: string;
  /** The absolute folder that `init` fills: `.terraform`, or `TF_DATA_DIR`. */
  readonly dataDirectory: string;
  readonly files: FileSystem;
  /** The files that the caller gave in memory. `files` shows them too. */
  readonly held: HeldFiles;
  /** It has a boundary, and no plugin may start. */
  readonly confined: boolean;
  /** The absolute folder outside which `files` refuses everything. */
  readonly boundary: string | undefined;
  readonly preset: Preset;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly workspace: string;
  readonly limits: Limits;
  readonly root: ModuleTree;
  /** Every module by its path, each parent before its children. */
  readonly modules: ReadonlyMap<string, ModuleTree>;
  readonly inputs: VariableInputs;
  /** The root variables that loading had to read, such as for a module's source. A plan cannot change them. */
  readonly staticVariables: ReadonlySet<string>;
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}

/** A module at one place in the tree of calls. Two calls of one folder share their `module`. */
export interface ModuleTree {
  /** `module.a.module.b`, with no keys; empty for the root. */
  readonly path: string;
  /** Empty where the module is opaque. */
  readonly module: Module;
  readonly caller: { readonly tree: ModuleTree; readonly call: ModuleCall } | undefined;
  /** An earlier call, maybe from another root, has the same `module`. So what its syntax holds is worth remembering. */
  readonly isRepeat: boolean;
  readonly children: ReadonlyMap<string, ModuleTree>;
  /** Why its files are not available, as the end of a sentence: "is not installed". */
  readonly opaque: string | undefined;
}

export interface Module {
  /** The value of `path.module`. */
  readonly directory: string;
  /** The configuration files that it was read from. */
  readonly filenames: readonly string[];
  /** The syntax of those that could be read, override files last. */
  readonly files: readonly Body[];
  /** The `backend` or `cloud` block in force. */
  readonly backend: Block | undefined;
  /** The `encryption` block, followed by those of override files. */
  readonly encryption: readonly Block[];
  /** A file could not be read or parsed, so a name that seems undeclared may not be. */
  readonly incomplete: boolean;
  readonly variables: ReadonlyMap<string, Variable>;
  readonly locals: ReadonlyMap<string, Local>;
  readonly outputs: ReadonlyMap<string, Output>;
  /** By `formatResource`. A check's own data source is here too. */
  readonly resources: ReadonlyMap<string, Resource>;
  readonly moduleCalls: ReadonlyMap<string, ModuleCall>;
  /** By `formatProviderReference`. */
  readonly providers: ReadonlyMap<string, ProviderBlock>;
  /** By local name. */
  readonly requiredProviders: ReadonlyMap<string, ProviderRequirement>;
  readonly libraries: SymbolTable;
  /** By `action.TYPE.NAME`. */
  readonly actions: ReadonlyMap<string, Action>;
  readonly checks: ReadonlyMap<string, Check>;
  readonly imports: readonly Import[];
  readonly moves: readonly Move[];
  readonly removals: readonly Removal[];
  /** For what it holds that tfwalk does not evaluate. */
  readonly gaps: readonly Gap[];
}

/** A block that can hold expressions, or one local. */
export type Declaration =
  Variable | Local | Output | Resource | ModuleCall | ProviderBlock | Check | Action | Import | Removal;

interface Placed<Kind extends string> {
  readonly kind: Kind;
  readonly range: Range;
  readonly extent: Range;
}

export type { Condition, Foreign };

export interface Variable extends Placed<"variable"> {
  readonly name: string;
  /** Undefined where no `type` is written, which makes text from a flag a string instead of an expression. */
  readonly constraint: TypeConstraint | undefined;
  /** Converted to the constraint already. Undefined where the variable is required. */
  readonly default: Value | undefined;
  readonly description: string | undefined;
  readonly nullable: boolean;
  /** `const`: true if it must be known while loading, and false if it must not be used then. */
  readonly constant: boolean | undefined;
  readonly sensitive: boolean;
  readonly ephemeral: boolean;
  readonly deprecated: string | undefined;
  readonly validations: readonly Condition[];
  readonly foreign: Foreign;
}

export interface Local extends Placed<"local"> {
  readonly name: string;
  readonly value: Attribute;
}

export interface Output extends Placed<"output"> {
  readonly name: string;
  readonly description: string | undefined;
  readonly value: Attribute;
  readonly constraint: TypeConstraint | undefined;
  readonly sensitive: boolean;
  readonly ephemeral: boolean;
  readonly deprecated: string | undefined;
  readonly dependsOn: readonly Traversal[];
  readonly preconditions: readonly Condition[];
  readonly foreign: Foreign;
}

export interface Repetition {
  readonly kind: "count" | "for_each" | "enabled";
  readonly expression: Expression;
}

/** `aws`, `aws.west` or `aws.zone[each.key]`, in the terms of one module. */
export interface ProviderReference {
  readonly name: string;
  readonly alias: string | undefined;
  readonly key: Expression | undefined;
  readonly range: Range;
}

export interface Resource extends Placed<"resource"> {
  readonly address: ResourceAddress;
  /** The arguments and blocks for the provider, without the meta-arguments. `dynamic` blocks are as written. */
  readonly body: Body;
  readonly repetition: Repetition | undefined;
  /** As written, or else implied by the type, with the header as its range. */
  readonly provider: ProviderReference;
  readonly dependsOn: readonly Traversal[];
  readonly preconditions: readonly Condition[];
  readonly postconditions: readonly Condition[];
  /** `prevent_destroy` is a constant, and true. */
  readonly preventDestroy: boolean;
  /** A `prevent_destroy` that is computed. It is the same for every instance, so it sees no `count` or `each`. */
  readonly preventDestroyIf: Expression | undefined;
  /** `destroy = false`: its objects are forgotten where they would be destroyed. */
  readonly skipDestroy: boolean;
  readonly actionTriggers: readonly ActionTrigger[];
  readonly createBeforeDestroy: boolean;
  /** Where `create_before_destroy` is written, whether it is true or false. */
  readonly createBeforeDestroyRange: Range | undefined;
  /** Each traversal's name is an argument of the resource. */
  readonly ignoreChanges: "all" | readonly Traversal[];
  readonly replaceTriggeredBy: readonly Expression[];
  readonly connection: Body | undefined;
  readonly provisioners: readonly Provisioner[];
  /** The name of the check that holds this data source. */
  readonly check: string | undefined;
  readonly foreign: Foreign;
}

export interface Action extends Placed<"action"> {
  /** `action.TYPE.NAME`. */
  readonly address: string;
  readonly config: Body | undefined;
  readonly repetition: Repetition | undefined;
  readonly provider: ProviderReference;
}

export interface ActionTrigger {
  /** Such as `after_create`. */
  readonly events: readonly string[];
  readonly condition: Expression | undefined;
  readonly actions: readonly {
    readonly address: string;
    readonly key: Expression | undefined;
    readonly range: Range;
  }[];
}

export interface Provisioner {
  readonly type: string;
  readonly when: "create" | "destroy";
  /** Without `when`, `on_failure` and `connection`. */
  readonly body: Body;
  readonly connection: Body | undefined;
  readonly range: Range;
}

export interface ModuleCall extends Placed<"module"> {
  readonly name: string;
  readonly source: Expression;
  readonly version: Expression | undefined;
  readonly arguments: ReadonlyMap<string, Attribute>;
  readonly repetition: Repetition | undefined;
  readonly dependsOn: readonly Traversal[];
  readonly providers: readonly { readonly inChild: ProviderReference; readonly inParent: ProviderReference }[];
  readonly foreign: Foreign;
}

export interface ProviderBlock extends Placed<"provider"> {
  readonly name: string;
  readonly alias: string | undefined;
  /** Without `alias`, `for_each` and `version`. */
  readonly body: Body;
  readonly forEach: Expression | undefined;
  /** The deprecated `version` argument. */
  readonly version: string | undefined;
}

export interface ProviderRequirement {
  readonly name: string;
  readonly source: ProviderSource;
  readonly version: string | undefined;
  readonly configurationAliases: readonly string[];
  readonly range: Range;
}

export interface Check extends Placed<"check"> {
  readonly name: string;
  readonly assertions: readonly Condition[];
  readonly data: Resource | undefined;
  readonly foreign: Foreign;
}

export interface Import extends Placed<"import"> {
  /** The keys are expressions, read in the module that holds the block. The address starts there too. */
  readonly to: {
    readonly module: readonly { readonly name: string; readonly key: Expression | undefined }[];
    readonly resource: ResourceAddress;
    readonly key: Expression | undefined;
    readonly range: Range;
  };
  /** Undefined where `identity` stands in its place. */
  readonly id: Expression | undefined;
  readonly forEach: Expression | undefined;
  readonly provider: ProviderReference | undefined;
  readonly foreign: Foreign;
}

/** Both addresses are relative to the module that holds the block. */
export interface Move extends Omit<Placed<never>, "kind"> {
  readonly from: InstanceAddress;
  readonly to: InstanceAddress;
}

export interface Removal extends Placed<"removed"> {
  readonly from: InstanceAddress;
  /** `lifecycle { destroy = true }`. Otherwise the objects are forgotten. */
  readonly destroy: boolean;
  readonly provisioners: readonly Provisioner[];
}

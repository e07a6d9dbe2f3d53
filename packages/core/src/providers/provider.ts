import type { Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { FileSystem } from "@tfwalk/hcl/file-system";
import type { Type } from "@tfwalk/hcl/values/type";
import type { MappingValue, Value } from "@tfwalk/hcl/values/value";
import type { ProviderSource } from "../addresses/provider";
import type { Limits } from "../limits";
import type { AttributeSchema, BlockNesting, BlockSchema } from "../schemas/schema";
import type { SymbolLibrary } from "../symbols/table";
import type { ProviderProblem } from "./problem";
import type { ResourceProvider } from "./resources";

export type { AttributeSchema, BlockNesting, BlockSchema, ProviderProblem };

export interface ProviderParameter {
  readonly name: string;
  readonly type: Type;
  readonly description?: string | undefined;
  readonly allowNull?: boolean | undefined;
  readonly allowUnknown?: boolean | undefined;
}

export type CallResult =
  | { readonly kind: "value"; readonly value: Value }
  /** The function itself failed. A script's line belongs in the message. */
  | { readonly kind: "error"; readonly message: string; readonly argument?: number | undefined }
  /** tfwalk's own failure, which `try` must not catch. */
  | { readonly kind: "refusal"; readonly summary: string; readonly detail: string };

export interface ProviderFunction {
  readonly description?: string | undefined;
  readonly deprecation?: string | undefined;
  readonly parameters: readonly ProviderParameter[];
  readonly variadic?: ProviderParameter | undefined;
  readonly returns: Type;
  /** Must be pure. The arguments are checked, converted and unmarked already. It never throws or rejects. */
  call(args: readonly Value[], options?: CallOptions): CallResult | Promise<CallResult>;
  /** The answer of `call`, where that is sooner worked out than looked up among earlier ones. Otherwise undefined. */
  callIfQuick?(args: readonly Value[]): CallResult | undefined;
}

export interface CallOptions {
  /** The function or its provider was given a secret, so what it logs must not be shown. */
  readonly hidesLog: boolean;
}

export interface DataSource {
  readonly schema: BlockSchema;
  /** `config` fits the schema, is unmarked and wholly known. The result has every attribute of the schema. */
  read(
    config: MappingValue,
    options?: CallOptions,
  ): Promise<{ readonly value?: Value; readonly problems: readonly ProviderProblem[] }>;
}

/** One provider configuration: it is started, configured at most once, used, and closed. No method throws or rejects. */
export interface Provider {
  /** Absent where the provider is to be left unconfigured, as a plugin is unless the user allows more. */
  readonly configuration?: {
    readonly schema: BlockSchema;
    /**
     * It is configured even where it has no block, or its block holds an offline unknown. It then works out by itself
     * which answers it cannot give.
     */
    readonly always?: true | undefined;
    /** `config` fits the schema, with null for each argument left out. It is unmarked, and may hold unknowns. */
    configure(config: MappingValue): Promise<readonly ProviderProblem[]>;
  };
  /** The functions on offer now. Configuring can add to them. */
  functions(): ReadonlyMap<string, ProviderFunction>;
  /** What to report for a name that is not on offer, where the provider knows more than "not found". */
  missingFunction?(name: string): ProviderProblem | undefined;
  readonly dataSources?: ReadonlyMap<string, DataSource>;
  /** Present where it plans resources. Where there is a `configuration`, it is configured first. */
  readonly resources?: ResourceProvider | undefined;
  close(): Promise<void>;
}

export interface ProviderContext {
  /** The absolute folder of the root module. */
  readonly directory: string;
  readonly files: FileSystem;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly limits: Limits;
  readonly signal: AbortSignal;
  /** For a warning that belongs to no single call. */
  warn(problem: ProviderProblem): void;
  /** For an answer that OpenTofu would give better. */
  reportGap?(gap: Gap): void;
}

export type ProviderStart =
  | { readonly kind: "started"; readonly provider: Provider }
  /** Its functions give unknowns. `reason` ends a sentence about the provider, and `advice` says how to get it. */
  | { readonly kind: "unavailable"; readonly reason: string; readonly advice: string }
  | { readonly kind: "failed"; readonly problems: readonly ProviderProblem[] };

export interface ProviderSupplier {
  /** What to call it in a report: `lua`, `javascript`, `symbols`, `built-in`, `plugin`, `in-process`. */
  readonly runtime: string;
  /** It runs in this process. Another supplier is started only when some expression calls one of its functions. */
  readonly embedded: boolean;
  /** Its provider has `resources`, so it is started for them too. */
  readonly plansResources?: boolean | undefined;
  start(context: ProviderContext): Promise<ProviderStart>;
}

/** Finding a supplier is cheap, and starts nothing. */
export type FindSupplier = (source: ProviderSource, library?: SymbolLibrary) => ProviderSupplier;

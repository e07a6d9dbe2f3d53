import type { ProviderSupplier } from "@tfwalk/core/providers/provider";

/** A type as OpenTofu writes it in JSON. */
type TypeSpec =
  | "string"
  | "number"
  | "bool"
  | "dynamic"
  | readonly ["list" | "set" | "map", TypeSpec]
  | readonly ["tuple", readonly TypeSpec[]]
  | readonly ["object", { readonly [name: string]: TypeSpec }];

/** A parameter or a provider argument: its type alone, or its type with more to say. */
export type InputSpec =
  | TypeSpec
  | {
      readonly type: TypeSpec;
      readonly description?: string;
      /** It may be null, as a provider argument that is left out is. */
      readonly nullable?: boolean;
      /** The last parameter takes all the remaining arguments, as an array. */
      readonly variadic?: boolean;
    };

type InputSpecs = Readonly<Record<string, InputSpec>>;

type DataOf<Spec> = TypeSpec extends Spec
  ? unknown
  : Spec extends "string"
    ? string
    : Spec extends "number"
      ? number
      : Spec extends "bool"
        ? boolean
        : Spec extends readonly ["list" | "set", infer Element]
          ? DataOf<Element>[]
          : Spec extends readonly ["map", infer Element]
            ? Record<string, DataOf<Element>>
            : Spec extends readonly ["tuple" | "object", infer Parts]
              ? { -readonly [Key in keyof Parts]: DataOf<Parts[Key]> }
              : unknown;

type OneInput<Spec> = Spec extends { readonly type: infer Type }
  ? DataOf<Type> | (Spec extends { readonly nullable: true } ? null : never)
  : DataOf<Spec>;

type Inputs<Specs> = {
  readonly [Name in keyof Specs]: Specs[Name] extends { readonly variadic: true }
    ? OneInput<Specs[Name]>[]
    : OneInput<Specs[Name]>;
};

type DeepReadonly<Data> = Data extends object ? { readonly [Key in keyof Data]: DeepReadonly<Data[Key]> } : Data;

type Awaitable<Result> = Result | Promise<Result>;

export interface FunctionDefinition<Parameters extends InputSpecs = InputSpecs, Returns extends TypeSpec = TypeSpec> {
  readonly description?: string;
  /** In the order of a call's arguments. */
  readonly parameters: Parameters;
  readonly returns: Returns;
  /** Must be pure: tfwalk calls it once for each set of arguments. An exception fails the call. */
  run(args: Inputs<Parameters>): Awaitable<DeepReadonly<DataOf<Returns>> | null>;
}

type Functions = Readonly<Record<string, FunctionDefinition>>;

export interface ProviderDefinition<Arguments extends InputSpecs = InputSpecs> {
  /** The functions that need no configuration. */
  readonly functions?: Functions;
  /** What the provider block takes. */
  readonly arguments?: Arguments;
  /** Gives the functions that exist once the provider is configured. An exception fails the provider block. */
  configure?(config: Inputs<Arguments>): Awaitable<Functions>;
}

/** Types `configure` from `arguments`. A definition is plain data, so any copy of tfwalk can run it. */
export function defineProvider<const Arguments extends InputSpecs>(
  definition: ProviderDefinition<Arguments>,
): ProviderDefinition {
  return definition;
}

/** Types `run` from `parameters` and `returns`. */
export function defineFunction<const Parameters extends InputSpecs, const Returns extends TypeSpec>(
  definition: FunctionDefinition<Parameters, Returns>,
): FunctionDefinition {
  return definition;
}

export function definedSupplier(definition: ProviderDefinition): ProviderSupplier {
  return {
    runtime: "in-process",
    embedded: true,
    async start(context) {
      const { startDefinedProvider } = await import("./defined/provider");
      return startDefinedProvider(definition, context);
    },
  };
}

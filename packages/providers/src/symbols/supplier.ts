import type {
  CallResult,
  ProviderContext,
  ProviderFunction,
  ProviderParameter,
  ProviderSupplier,
} from "@tfwalk/core/providers/provider";
import { Effort } from "@tfwalk/core/symbols/effort";
import type { SymbolFunction, TypedParameter } from "@tfwalk/core/symbols/function";
import type { SymbolLibrary } from "@tfwalk/core/symbols/table";
import type { Value } from "@tfwalk/hcl/values/value";
import { resultOf } from "../sandbox/outcome";

/** Offers the functions of a library that the loader has compiled. */
export function symbolsSupplier(library: SymbolLibrary): ProviderSupplier {
  return {
    runtime: "symbols",
    embedded: true,
    start(context) {
      const functions = new Map(Array.from(library.functions, ([name, each]) => [name, offer(each, context)]));
      const provider = { functions: () => functions, close: () => Promise.resolve() };
      return Promise.resolve({ kind: "started", provider });
    },
  };
}

function offer(declared: SymbolFunction, context: ProviderContext): ProviderFunction {
  return {
    description: declared.declaration.description,
    parameters: declared.parameters.map(toParameter),
    variadic: declared.variadic && toParameter(declared.variadic),
    returns: declared.returns.type,
    call: (args) => call(declared, args, context),
  };
}

function toParameter({ name, constraint, description, allowNull, allowUnknown }: TypedParameter): ProviderParameter {
  return { name, type: constraint.type, description, allowNull, allowUnknown };
}

function call(declared: SymbolFunction, args: readonly Value[], context: ProviderContext): CallResult {
  const { limits, directory } = context;
  const effort = new Effort({ limits, directory, reportGap: (gap) => context.reportGap?.(gap) });
  return resultOf(() => declared.call(args, effort));
}

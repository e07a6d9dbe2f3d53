import { error, type Diagnostic } from "../diagnostics/diagnostic";
import { didYouMean } from "../diagnostics/suggest";
import { builtinNames, findBuiltin } from "../functions/table";
import type { CallExpression } from "../syntax/ast";
import type { Value } from "../values/value";
import type { Environment, Scope } from "./scope";
import { resolveVariable } from "./variables";

const CORE_PREFIX = /^core::/;

/** A scope of plain names and the built-in functions. */
export function basicScope(environment: Environment, variables: ReadonlyMap<string, Value>): Scope {
  return {
    environment,
    resolve: (traversal) => resolveVariable(traversal, variables),
    findFunction: (call) => findBuiltin(call.name.replace(CORE_PREFIX, "")) ?? unknownFunction(call, builtinNames()),
  };
}

export function unknownFunction({ name, range }: CallExpression, candidates: Iterable<string>): Diagnostic {
  const hint = didYouMean(name.replace(CORE_PREFIX, ""), candidates);
  return error("Call to unknown function", `No function is named ${name}.${hint}`, range);
}

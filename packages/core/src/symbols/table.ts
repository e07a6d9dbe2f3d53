import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { CallExpression, Traversal } from "@tfwalk/hcl/syntax/ast";
import type { TypeConstraint } from "@tfwalk/hcl/values/constraint";
import type { Value } from "@tfwalk/hcl/values/value";
import { parseFunctionName, type SymbolFunctionName } from "../addresses/function";
import { stepName } from "../decoding/names";
import type { SymbolFunction } from "./function";
import { missing } from "./missing";

/** What a library offers, once it is compiled. */
export interface SymbolLibrary {
  readonly types: ReadonlyMap<string, TypeConstraint>;
  /** One object, with an attribute for each value. */
  readonly values: Value;
  readonly functions: ReadonlyMap<string, SymbolFunction>;
  /** Its own files, and those of the libraries that it imports. */
  readonly filenames: readonly string[];
}

/** A `symbols` block. */
export interface SymbolImport {
  readonly name: string;
  /** Undefined after an error in loading it. */
  readonly library: SymbolLibrary | undefined;
  readonly range: Range;
  readonly extent: Range;
}

/** The libraries that one module, or one library, imports. */
export type SymbolTable = ReadonlyMap<string, SymbolImport>;

export function findLibrary(table: SymbolTable, name: string, range: Range | undefined): SymbolLibrary | Diagnostic {
  const imported = table.get(name);
  if (imported === undefined) return missing("symbol library", name, table.keys(), range);
  return imported.library ?? error("Symbol library not loaded", `Fix the errors of symbols "${name}".`, imported.range);
}

export function findFunction(
  table: SymbolTable,
  { library, name }: SymbolFunctionName,
  range: Range | undefined,
): SymbolFunction | Diagnostic {
  const found = findLibrary(table, library, range);
  if ("severity" in found) return found;
  return found.functions.get(name) ?? missing("function", name, found.functions.keys(), range);
}

/** Undefined unless the call has the form `symbols::LIBRARY::NAME()`. */
export function findType(table: SymbolTable, call: CallExpression): TypeConstraint | Diagnostic | undefined {
  const parsed = parseFunctionName(call.name);
  if (parsed?.kind !== "symbols") return undefined;
  const found = findLibrary(table, parsed.library, call.range);
  if ("severity" in found) return found;
  return found.types.get(parsed.name) ?? missing("type", parsed.name, found.types.keys(), call.range);
}

/** The value of `symbols.LIBRARY`. */
export function findValues(table: SymbolTable, use: Traversal): Value | Diagnostic {
  const found = findLibrary(table, stepName(use, 0) ?? "", use.range);
  return "severity" in found ? found : found.values;
}

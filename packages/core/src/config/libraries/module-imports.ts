import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { TypeScope } from "@tfwalk/hcl/eval/type-expression";
import type { Block, Body, Expression } from "@tfwalk/hcl/syntax/ast";
import { keywordOf } from "@tfwalk/hcl/syntax/static";
import { dynamicType } from "@tfwalk/hcl/values/type";
import { constantScope } from "../../decoding/constants";
import { Decoder } from "../../decoding/decoder";
import { findType, type SymbolTable } from "../../symbols/table";
import { SYMBOLS_EXPERIMENT } from "../blocks/language";
import type { LoadContext } from "../context";
import { hasFailedImport, LibraryFolders } from "./folders";

const NONE: SymbolTable = new Map();

const foldersOfLoad = new WeakMap<LoadContext, LibraryFolders>();

interface Imported {
  readonly libraries: SymbolTable;
  /** The module's scope for constants, in which the libraries' types have names. */
  readonly constants: TypeScope;
  readonly diagnostics: readonly Diagnostic[];
}

/** For the module in the absolute `folder`. It comes before decoding, since a variable may use a library's type. */
export function importLibraries(context: LoadContext, folder: string, files: readonly Body[]): Imported {
  const decoder = new Decoder(constantScope(context.environment), false);
  const libraries = readImports(context, folder, files, decoder);
  // A library that failed to load has its own error, so a use of its types gets no second one.
  const typeOf: TypeScope["findType"] = (call) =>
    hasFailedImport(libraries) ? { type: dynamicType } : findType(libraries, call);
  return { libraries, constants: { ...decoder.constants, findType: typeOf }, diagnostics: decoder.diagnostics };
}

function readImports(context: LoadContext, folder: string, files: readonly Body[], decoder: Decoder): SymbolTable {
  const ofType = (type: string): Block[] =>
    files.flatMap(({ blocks }) => blocks.filter((block) => block.type === type));
  const imports = ofType("symbols").filter(({ labels }) => labels.length === 1);
  const keyword = ofType("language").flatMap((block) => experimentIn(block) ?? [])[0];
  if (keyword !== undefined) {
    const detail =
      "Symbol libraries follow an experiment of OpenTofu 1.13, and may change with it. OpenTofu 1.11 rejects this module.";
    decoder.warn(`Experimental feature "${SYMBOLS_EXPERIMENT}" is active`, detail, keyword.range);
  } else if (imports[0] !== undefined) {
    const detail = `To use a symbol library, add this to the module: language { experiments = [${SYMBOLS_EXPERIMENT}] }`;
    decoder.error("Language Experiment not enabled", detail, imports[0].range);
  }
  if (imports.length === 0) return NONE;
  const folders = foldersOfLoad.get(context) ?? new LibraryFolders(context);
  foldersOfLoad.set(context, folders);
  return folders.import(imports, folder, decoder);
}

/** The keyword that switches symbol libraries on, if this `language` block has it. */
function experimentIn({ body }: Block): Expression | undefined {
  const list = body.attributes.find(({ name }) => name === "experiments")?.expression;
  return list?.kind === "tuple" ? list.items.find((item) => keywordOf(item) === SYMBOLS_EXPERIMENT) : undefined;
}

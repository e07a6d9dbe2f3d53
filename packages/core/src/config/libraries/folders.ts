import { join, resolve } from "node:path";
import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { lazy } from "@tfwalk/hcl/lazy";
import { limitExceeded } from "@tfwalk/hcl/limits";
import type { Block } from "@tfwalk/hcl/syntax/ast";
import { constantScope, constantText } from "../../decoding/constants";
import { contentOf } from "../../decoding/content";
import { Decoder, extentOf } from "../../decoding/decoder";
import type { LoadContext } from "../context";
import { parseModuleAddress } from "../modules/address";
import { readManifest } from "../modules/manifest";
import { staleness } from "../modules/request";
import { parseSource } from "../parse-cache";
import { invalidConstraint, parseConstraints } from "../versions";
import { filenameOf, readSource, unreadable } from "../../files/source";
import { compileLibrary } from "../../symbols/compile";
import { byName, decodeLibrary } from "../../symbols/declarations";
import { importSchema } from "../../symbols/schema";
import type { SymbolImport, SymbolLibrary, SymbolTable } from "../../symbols/table";

const UNREADABLE = "Unreadable symbol library";
const LIBRARY_FILE = /^[^.].*\.sym\.hcl$/s;

/** Reads each library's folder once in a load, however often it is imported. Its diagnostics go to the first importer. */
export class LibraryFolders {
  readonly #context: LoadContext;
  readonly #manifest = lazy(() => readManifest(this.#context));
  readonly #libraries = new Map<string, SymbolLibrary | undefined>();
  /** The folders whose imports are being read. */
  readonly #open = new Set<string>();

  constructor(context: LoadContext) {
    this.#context = context;
  }

  /** `blocks` are the `symbols` blocks of the files in the absolute folder `from`. */
  import(blocks: readonly Block[], from: string, decoder: Decoder): SymbolTable {
    const imports = blocks.map((block): SymbolImport => {
      const {
        labels: [name = ""],
        range,
      } = block;
      const folder = this.#locate(block, name, from, decoder);
      const library = folder === undefined ? undefined : this.#load(folder, block, decoder);
      return { name, library, range, extent: extentOf(block) };
    });
    return byName(imports, "symbols", decoder);
  }

  #locate(block: Block, name: string, from: string, decoder: Decoder): string | undefined {
    const { attributes } = contentOf(block, importSchema, decoder);
    const source = constantText(attributes.get("source"), decoder);
    if (source === undefined) return undefined;
    const address = parseModuleAddress(source);
    if (address === undefined) {
      const detail = 'A library has the source of a module. Start a local path with "./" or "../".';
      decoder.error("Invalid module source address", detail, block.range);
      return undefined;
    }
    if (address.kind === "local") return resolve(from, address.path);

    const version = constantText(attributes.get("version"), decoder);
    const versions = version === undefined ? [] : parseConstraints(version);
    if (versions === undefined) {
      decoder.report([invalidConstraint(block.range)]);
      return undefined;
    }
    // A folder is read once for all the calls of its module, so any call's copy of the library serves.
    for (const [key, installed] of this.#manifest().modules) {
      if (key.split(".").at(-1) === `symbols:${name}` && staleness({ address, versions }, installed) === undefined)
        return resolve(this.#context.directory, installed.directory.replaceAll("\\", "/"));
    }
    const detail = "No installed copy has this source and version. Run tofu init, or use a local source.";
    decoder.error("Symbol library not installed", detail, block.range);
    return undefined;
  }

  #load(path: string, { range }: Block, decoder: Decoder): SymbolLibrary | undefined {
    const { files, directory, limits } = this.#context;
    const what = `The folder ${filenameOf(directory, path) || "."}`;
    let diagnostic: Diagnostic;
    try {
      const folder = files.realPath(path);
      if (this.#libraries.has(folder)) return this.#libraries.get(folder);
      const names = files.list(folder).filter((name) => LIBRARY_FILE.test(name));
      if (names.length === 0) diagnostic = error(UNREADABLE, `${what} has no .sym.hcl file. Check the source.`, range);
      else if (this.#open.has(folder))
        diagnostic = error(
          "Symbol library imports itself",
          `${what} leads back to this import. Break the loop.`,
          range,
        );
      else if (this.#open.size >= limits.moduleDepth)
        diagnostic = limitExceeded("moduleDepth", limits.moduleDepth, "The depth of this import").at(range);
      else {
        this.#open.add(folder);
        this.#libraries.set(folder, this.#read(folder, names, decoder));
        this.#open.delete(folder);
        return this.#libraries.get(folder);
      }
    } catch (thrown) {
      diagnostic = unreadable(thrown, UNREADABLE, what, range);
    }
    decoder.report([diagnostic]);
    return undefined;
  }

  /** Each stage runs only if those before it had no error, since its own errors would only repeat theirs. */
  #read(folder: string, names: readonly string[], importer: Decoder): SymbolLibrary | undefined {
    const context = this.#context;
    const { cache, limits, environment, directory } = context;
    const paths = names.map((name) => join(folder, name));
    const parsed = paths.map((path) =>
      cache.get(path, () => parseSource(readSource(context, path), undefined, limits)),
    );
    const ofSyntax = parsed.flatMap(({ diagnostics }) => diagnostics);
    importer.report(ofSyntax);
    if (hasErrors(ofSyntax)) return undefined;

    const decoder = new Decoder(constantScope(environment), false);
    const declarations = decodeLibrary(
      parsed.flatMap(({ body }) => body ?? []),
      decoder,
    );
    const imports = this.import(declarations.imports, folder, decoder);
    importer.report(decoder.diagnostics);
    if (hasErrors(decoder.diagnostics) || hasFailedImport(imports)) return undefined;

    const { compiled, diagnostics } = compileLibrary(declarations, imports, environment);
    importer.report(diagnostics);
    const filenames = new Set([...paths.map((path) => filenameOf(directory, path)), ...filenamesOf(imports)]);
    return diagnostics.length > 0 ? undefined : { ...compiled, filenames: [...filenames] };
  }
}

export function hasFailedImport(table: SymbolTable): boolean {
  return [...table.values()].some(({ library }) => library === undefined);
}

export function filenamesOf(table: SymbolTable): string[] {
  return [...table.values()].flatMap(({ library }) => library?.filenames ?? []);
}

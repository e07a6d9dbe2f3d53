import { basename } from "node:path";
import { hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { fileSchema, literalsSchema } from "@tfwalk/core/config/blocks/schema";
import { isConfigurationFile } from "@tfwalk/core/config/filenames";
import type { Config } from "@tfwalk/core/config/model";
import { parseSource } from "@tfwalk/core/config/parse-cache";
import { filenameOf, readSource } from "@tfwalk/core/files/source";
import { LOCK_FILE } from "./paths";
import { configurationPieces, lockPieces, variablePieces, type Piece } from "./pieces";

/** Undefined where the file could not be read or parsed. */
export type Pieces = readonly Piece[] | undefined;

/** Parses each version of a file once, however many root modules share it. File names are relative to `directory`. */
export class PieceReader {
  readonly #place: Pick<Config, "files" | "directory" | "limits">;
  readonly #now = new Map<string, Pieces>();
  readonly #before = new Map<string, Pieces>();

  constructor(place: Pick<Config, "files" | "directory" | "limits">) {
    this.#place = place;
  }

  nameOf(path: string): string {
    return filenameOf(this.#place.directory, path) || ".";
  }

  now(path: string): Pieces {
    if (!this.#now.has(path)) this.#now.set(path, this.#parse(path, readSource(this.#place, path)));
    return this.#now.get(path);
  }

  before(path: string, text: string): Pieces {
    if (!this.#before.has(path) && text.length <= this.#place.limits.fileSize) {
      this.#before.set(path, this.#parse(path, new SourceFile(this.nameOf(path), text)));
    }
    return this.#before.get(path);
  }

  #parse(path: string, source: SourceFile | Diagnostic): Pieces {
    const isConfiguration = isConfigurationFile(path);
    const schema = isConfiguration ? fileSchema : literalsSchema;
    const { body, diagnostics } = parseSource(source, path.endsWith(".json") ? schema : undefined, this.#place.limits);
    if (body === undefined || hasErrors(diagnostics)) return undefined;
    if (isConfiguration) return configurationPieces(body);
    return basename(path) === LOCK_FILE ? lockPieces(body) : variablePieces(body);
  }
}

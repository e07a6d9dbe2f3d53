import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Range, SourceFile } from "@tfwalk/hcl/diagnostics/range";
import type { Body } from "@tfwalk/hcl/syntax/ast";
import { parseJsonFile } from "@tfwalk/hcl/syntax/json-body";
import { parseFile } from "@tfwalk/hcl/syntax/parser";
import type { Limits } from "../limits";
import type { Schema } from "../decoding/schema";

export interface ParsedFile {
  /** Undefined where the file could not be read. */
  readonly body: Body | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

/** `json` is the schema to read the file by, where it is in JSON syntax. */
export function parseSource(source: SourceFile | Diagnostic, json: Schema | undefined, limits: Limits): ParsedFile {
  if (!(source instanceof SourceFile)) return { body: undefined, diagnostics: [source] };
  if (json !== undefined) return parseJsonFile(source, json, limits);
  const parsed = parseFile(source, limits);
  return hasErrors(parsed.diagnostics)
    ? parsed
    : { ...parsed, diagnostics: [...parsed.diagnostics, ...lostLines(source)] };
}

/** Where lines end in CR alone, the first comment runs to the end of the file, and parsing finds no fault. */
function lostLines(source: SourceFile): Diagnostic[] {
  const at = source.text.includes("\n") ? -1 : source.text.trimEnd().indexOf("\r");
  if (at < 0) return [];
  const detail = "The lines of this file end in CR alone, which OpenTofu reads as one line. Save it with LF or CRLF.";
  return [{ ...error("Invalid character", detail, new Range(source, at, at + 1)), hideSource: true }];
}

/** Syntax by absolute path. It outlives a load, so that loading again after an edit parses only what changed. */
export class ParseCache {
  readonly #files: Map<string, ParsedFile>;

  constructor(files: Iterable<readonly [string, ParsedFile]> = []) {
    this.#files = new Map(files);
  }

  get(path: string, parse: () => ParsedFile): ParsedFile {
    const file = this.#files.get(path) ?? parse();
    if (file.body !== undefined) this.#files.set(path, file);
    return file;
  }

  sources(): SourceFile[] {
    return [...this.#files.values()].flatMap(({ body }) => body?.range.source ?? []);
  }

  without(changed: Pick<ReadonlySet<string>, "has">): ParseCache {
    return new ParseCache([...this.#files].filter(([path]) => !changed.has(path)));
  }
}

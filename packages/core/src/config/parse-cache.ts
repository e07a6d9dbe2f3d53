import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Range, SourceFile } from "@tfwalk/hcl/diagnostics/range";
import type { Body } from "@tfwalk/hcl/syntax/ast";
import { noteProgress } from "@tfwalk/hcl/run-clock";
import { parseJsonFile } from "@tfwalk/hcl/syntax/json-body";
import { parseFile } from "@tfwalk/hcl/syntax/parser";
import type { Limits } from "../limits";
import type { Schema } from "../decoding/schema";
import type { Module } from "./model";
import { ownSecrets } from "./secret-ranges";

export interface ParsedFile {
  /** Undefined where the file could not be read. */
  readonly body: Body | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

export interface Folder {
  /** Absolute, and through no link. */
  readonly path: string;
  /** The value of `path.module`. */
  readonly directory: string;
}

export interface ReadModule {
  readonly module: Module;
  readonly diagnostics: readonly Diagnostic[];
}

/** The blocks whose arguments are mostly left for the walk to evaluate. */
const SKIMMED_BLOCKS = new Set(["locals", "resource", "data", "ephemeral", "module", "output"]);

/** `json` is the schema to read the file by, where it is in JSON syntax. */
export function parseSource(source: SourceFile | Diagnostic, json: Schema | undefined, limits: Limits): ParsedFile {
  if (!(source instanceof SourceFile)) return { body: undefined, diagnostics: [source] };
  noteProgress(source.text.length);
  const parsed = json === undefined ? parseFile(source, limits, SKIMMED_BLOCKS) : parseJsonFile(source, json, limits);
  source.conceal(() => ownSecrets(parsed.body));
  return json !== undefined || hasErrors(parsed.diagnostics)
    ? parsed
    : { ...parsed, diagnostics: [...parsed.diagnostics, ...lostLines(source)] };
}

/** Where lines end in CR alone, the first comment runs to the end of the file, and parsing finds nothing wrong. */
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

  /** A cache that many roots share may keep whole modules too. */
  module(_folder: Folder, read: () => ReadModule): ReadModule {
    return read();
  }

  /** The path of each file that has been parsed. */
  paths(): Map<SourceFile, string> {
    return new Map(
      [...this.#files].flatMap(([path, { body }]) => (body === undefined ? [] : [[body.range.source, path]])),
    );
  }

  without(changed: Pick<ReadonlySet<string>, "has">): ParseCache {
    return new ParseCache([...this.#files].filter(([path]) => !changed.has(path)));
  }
}

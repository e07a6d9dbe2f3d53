import { join, resolve } from "node:path";
import type { LoadOptions } from "@tfwalk/core/config/load";
import { parseSource, type ParsedFile } from "@tfwalk/core/config/parse-cache";
import type { Schema } from "@tfwalk/core/decoding/schema";
import { filenameOf, readSource } from "@tfwalk/core/files/source";
import { resolveLimits, type Limits } from "@tfwalk/core/limits";
import { perObject } from "@tfwalk/core/per-object";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Range, SourceFile } from "@tfwalk/hcl/diagnostics/range";
import type { FileSystem } from "@tfwalk/hcl/file-system";
import { IndexedFiles } from "../files/entries";
import { kindAt, upFrom } from "../files/paths";
import { revisionFiles, type Revision } from "../git/revision-files";
import { SharedModules } from "./shared-modules";

export type Settings = Omit<LoadOptions, "directory" | "files">;

export const DEPLOYMENT_FILE = "tfwalk.hcl";

/** A repository's files at one revision, with what all of its root modules share. */
export class Checkout {
  /** The folder that was asked about. File names are relative to it. */
  readonly directory: string;
  /** The working tree, and how this checkout differs from it. */
  readonly disk: FileSystem;
  readonly revision: Revision | undefined;
  readonly files: IndexedFiles;
  readonly settings: Settings;
  readonly limits: Limits;
  readonly env: NonNullable<Settings["env"]>;
  readonly modules = new SharedModules();
  readonly #names = new Map<string, string>();
  readonly #sources = new Map<string, SourceFile | Diagnostic>();
  #top: string | undefined;
  readonly #parsed = new Map<string, ParsedFile>();

  constructor(directory: string, disk: FileSystem, settings: Settings, revision?: Revision) {
    this.directory = directory;
    this.disk = disk;
    this.revision = revision;
    this.files = new IndexedFiles(revision === undefined ? disk : revisionFiles(disk, revision));
    this.limits = resolveLimits(settings.limits, settings.confine !== undefined).limits;
    // Reading `process.env` is slow, and every root module looks through all of it.
    this.env = { ...(settings.env ?? process.env) };
    this.settings = { ...settings, env: this.env };
  }

  /** The nearest folder at or above `directory` that holds tfwalk.hcl or `.git`, or else `directory` itself. */
  top(): string {
    return (this.#top ??= this.nearestHolding(this.directory, [DEPLOYMENT_FILE, ".git"]) ?? this.directory);
  }

  at(revision: Revision | undefined): Checkout {
    return new Checkout(this.directory, this.disk, this.settings, revision);
  }

  /** The same files, with one more variable file for every root module. */
  withInput(file: string): Checkout {
    const inputs = [...(this.settings.inputs ?? []), { file }];
    return new Checkout(this.directory, this.disk, { ...this.settings, inputs }, this.revision);
  }

  nearestHolding(start: string, names: readonly string[]): string | undefined {
    return [...upFrom(start)].find((folder) =>
      names.some((name) => kindAt(this.files, join(folder, name)) !== undefined),
    );
  }

  nameOf(path: string): string {
    let name = this.#names.get(path);
    if (name === undefined) this.#names.set(path, (name = filenameOf(this.directory, path) || "."));
    return name;
  }

  /** A range of a configuration that was loaded in `root`, with its file named as this checkout names it. */
  renamed(range: Range, root: string): Range {
    const filename = this.nameOf(resolve(root, range.filename));
    return filename === range.filename
      ? range
      : new Range(new SourceFile(filename, range.source.text), range.startOffset, range.endOffset);
  }

  source(path: string): SourceFile | Diagnostic {
    const source = this.#sources.get(path) ?? readSource(this, path);
    this.#sources.set(path, source);
    return source;
  }

  /** Whether a file can be read and fits a pattern. It saves parsing a file that cannot hold what is looked for. */
  mentions(path: string, pattern: RegExp): boolean {
    const source = this.source(path);
    return source instanceof SourceFile && pattern.test(source.text);
  }

  /** `schema` is used only for a file in JSON syntax. */
  parse(path: string, schema: Schema): ParsedFile {
    let parsed = this.#parsed.get(path);
    if (parsed === undefined) {
      parsed = parseSource(this.source(path), path.endsWith(".json") ? schema : undefined, this.limits);
      this.#parsed.set(path, parsed);
    }
    return parsed;
  }
}

/** Computes something once for each checkout. */
export function perCheckout<Result extends object>(
  compute: (checkout: Checkout) => Result,
): (checkout: Checkout) => Result {
  return perObject(compute);
}

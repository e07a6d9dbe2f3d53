import { basename, dirname, join, resolve } from "node:path";
import { isError, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { inModule } from "@tfwalk/core/addresses/instance";
import { configurationFiles, isConfigurationFile, isOverrideFile } from "@tfwalk/core/config/filenames";
import type { Config, ModuleTree } from "@tfwalk/core/config/model";
import { isWithin } from "@tfwalk/core/files/within";
import { addressTarget, unknownOrigin, type Cause, type Origin, type Target } from "./cause";
import type { Change } from "./changes";
import { editsBetween, possibleEdit, type Edit } from "./edits";
import { describe, foldersOf, wholeOf, type Folder } from "./folders";
import { unknownPath, unwatched } from "./gaps";
import { attempt, isVariableFile, LOCK_FILE, realPathOf } from "./paths";
import type { Piece } from "./pieces";
import { Readers } from "./readers";
import type { Survey } from "./survey";

export interface Origins {
  readonly origins: readonly Origin[];
  /** The earlier text of the files that the configuration reaches through links, by the path of the link. */
  readonly linked: ReadonlyMap<string, string | null>;
  readonly gaps: readonly Gap[];
}

const AUTOMATIC = /^terraform\.tfvars(\.json)?$|\.auto\.tfvars(\.json)?$/;

/** Finds where changes enter a configuration. It needs no graph, so asking about many root modules is cheap. */
export function findOrigins(config: Config, survey: Survey): Origins {
  const folders = foldersOf(config);
  const readers = new Readers(
    config,
    survey.changes,
    folders.map(({ path }) => path),
  );
  const finder = new OriginFinder(config, survey, readers);
  finder.addLoadFailure();
  for (const folder of folders) finder.addEdits(folder);
  finder.addVariableFiles();
  finder.addLockFile();
  for (const folder of folders) finder.addReadings(folder);
  for (const folder of folders) finder.addLibraries(folder);
  // Deepest first, so that a file counts for the nearest module around it.
  for (const folder of folders.toSorted((left, right) => right.path.length - left.path.length)) {
    finder.addUnclaimed(folder);
  }
  return {
    origins: finder.origins,
    linked: finder.linked,
    gaps: [...folders.flatMap((folder) => unwatched(folder, config, survey)), ...unknownPath(readers.unbounded)],
  };
}

class OriginFinder {
  readonly origins: Origin[] = [];
  readonly linked = new Map<string, string | null>();
  readonly #config: Config;
  readonly #survey: Survey;
  readonly #readers: Readers;
  readonly #root: Folder;
  readonly #claimed = new Set<Change>();

  constructor(config: Config, survey: Survey, readers: Readers) {
    this.#config = config;
    this.#survey = survey;
    this.#readers = readers;
    this.#root = { path: config.directory, trees: [config.root] };
  }

  addLoadFailure(): void {
    const failure = this.#config.diagnostics.find(isError);
    if (failure === undefined || this.#survey.changes.all.length === 0) return;
    this.origins.push(unknownOrigin(`The configuration does not load (${failure.summary}), so it may use any file.`));
  }

  addEdits(folder: Folder): void {
    const present = this.#list(folder.path).filter(isConfigurationFile);
    const inFolder = this.#survey.changes.inside(folder.path).filter(({ path }) => dirname(path) === folder.path);
    const names = new Set([...present, ...inFolder.map(({ path }) => basename(path))]);
    const existed = [...names].filter((name) => this.#changeTo(join(folder.path, name))?.before !== null);
    const [before, now] = [existed, present].map((list) =>
      configurationFiles(list).map((name) => join(folder.path, name)),
    );
    for (const edit of this.#compare(before ?? [], now ?? [], folder)) this.#addEdit(edit, folder);
  }

  addVariableFiles(): void {
    const { directory, inputs, root } = this.#config;
    const { changes, strays } = this.#survey;
    const loaded = inputs.filenames.map((name) => resolve(directory, name));
    const automatic = changes
      .inside(directory)
      .filter(({ path }) => dirname(path) === directory && AUTOMATIC.test(basename(path)));
    const own = new Set([...loaded, ...automatic.map(({ path }) => path)]);
    const variables = new Set([...root.module.variables.keys()].map((name) => `var.${name}`));
    for (const path of new Set([...own, ...strays.mayServe(directory)])) {
      // One file often serves many root modules, each of which takes only some of its values.
      const edits = this.#compareAlone(path).filter(({ name }) => variables.has(name));
      for (const edit of edits) this.#addEdit(edit, this.#root);
      const change = own.has(path) ? this.#changeTo(path) : undefined;
      if (change === undefined || change.before !== undefined) continue;
      const detail = "A changed variable file may once have set any variable.";
      this.#add({ kind: "unknown", file: this.#nameOf(change), detail }, [...variables].map(addressTarget));
    }
  }

  addLockFile(): void {
    const path = join(this.#config.directory, LOCK_FILE);
    for (const edit of this.#compareAlone(path)) this.#addEdit(edit, this.#root);
  }

  addReadings({ path, trees }: Folder): void {
    const { directory, inputs } = this.#config;
    // Any variable file beside the root module may be the one that a deployment gives.
    const variables = path === directory ? [...inputs.filenames, ...this.#list(path).filter(isVariableFile)] : [];
    const names = new Set([...(trees[0]?.module.filenames ?? []), ...variables]);
    for (const piece of [...names].flatMap((name) => this.#survey.reader.now(resolve(directory, name)) ?? [])) {
      this.#addReadingsOf(piece, trees);
    }
  }

  /** A library is all the `.sym.hcl` files of its folder, and of the folders that it imports. */
  addLibraries({ trees }: Folder): void {
    for (const { name, library, range } of trees[0]?.module.libraries.values() ?? []) {
      const paths = (library?.filenames ?? []).map((filename) => resolve(this.#config.directory, filename));
      const siblings = [...new Set(paths.map(dirname))].flatMap((folder) =>
        this.#survey.changes.inside(folder).filter(({ path }) => dirname(path) === folder && path.endsWith(".sym.hcl")),
      );
      const own = paths.flatMap((path) => this.#survey.changes.covering(this.#realPath(path)));
      const targets = trees.map(({ path }) => addressTarget(inModule(path, `symbols.${name}`)));
      for (const change of new Set([...siblings, ...own])) {
        if (change.path.endsWith(".sym.hcl")) this.#claimed.add(change);
        const file = this.#nameOf(change);
        this.#add({ kind: "read", file, detail: `${file} is read by symbols.${name}.`, range }, targets);
      }
    }
  }

  addUnclaimed(folder: Folder): void {
    const { changes, isRecursive } = this.#survey;
    const entries = this.#list(folder.path).map((name) => join(folder.path, name));
    const elsewhere = entries.map((path) => this.#realPath(path)).filter((real) => !isWithin(folder.path, real));
    const around = [folder.path, ...elsewhere].flatMap((path) => [...changes.covering(path), ...changes.inside(path)]);
    for (const change of new Set(around)) {
      if (this.#claimed.has(change) || (isRecursive && isConfigurationFile(change.path))) continue;
      const file = this.#nameOf(change);
      const detail = `No block is known to use ${file}, so it counts for all of ${describe(folder)}.`;
      this.#add({ kind: "unclaimed", file, detail }, wholeOf(folder));
      if (!isWithin(change.path, folder.path)) this.#claimed.add(change);
    }
  }

  #addReadingsOf(piece: Piece, trees: readonly ModuleTree[]): void {
    const found = new Map<Change, { cause: Cause; targets: Target[] }>();
    for (const tree of trees) {
      for (const { change, isCertain, range } of this.#readers.readingsOf(piece, tree)) {
        if (isCertain) this.#claimed.add(change);
        const file = this.#nameOf(change);
        const detail = `${file} ${isCertain ? "is" : "may be"} read by ${piece.name}.`;
        const origin = found.get(change) ?? {
          cause: { kind: isCertain ? "read" : "may-read", file, detail, range },
          targets: [],
        };
        origin.targets.push(...piece.targetsIn(tree));
        found.set(change, origin);
      }
    }
    for (const origin of found.values()) this.origins.push(origin);
  }

  #compareAlone(path: string): Edit[] {
    const change = this.#changeTo(path);
    if (change === undefined) return [];
    return this.#compare(change.before === null ? [] : [path], this.#exists(path) ? [path] : [], this.#root);
  }

  /** `before` and `now` are the files that count on each side. One can drop out unchanged, as `a.tf` for `a.tofu`. */
  #compare(before: readonly string[], now: readonly string[], folder: Folder): Edit[] {
    const { reader } = this.#survey;
    const [counted, counts] = [new Set(before), new Set(now)];
    const sides = { before: new Array<readonly Piece[]>(), now: new Array<readonly Piece[]>() };
    const possible: (readonly Piece[])[] = [];
    for (const path of new Set([...now, ...before])) {
      const change = this.#changeTo(path);
      if (change === undefined && counted.has(path) && counts.has(path)) continue;
      if (change !== undefined) this.#claimed.add(change);
      const present = counts.has(path) ? reader.now(path) : [];
      const earlier = counted.has(path) ? this.#earlierPieces(path, change) : [];
      if (present !== undefined && earlier !== undefined) {
        sides.before.push(earlier);
        sides.now.push(present);
      } else if (present?.length && change?.before === undefined && !isOverrideFile(basename(path))) {
        possible.push(present);
      } else {
        const file = reader.nameOf(path);
        const detail = `The two versions of ${file} cannot be compared, so it counts for all of ${describe(folder)}.`;
        this.#add({ kind: "unknown", file, detail }, wholeOf(folder));
      }
    }
    return [...editsBetween(sides.before.flat(), sides.now.flat()), ...possible.flat().map(possibleEdit)];
  }

  #earlierPieces(path: string, change: Change | undefined): readonly Piece[] | undefined {
    const { reader } = this.#survey;
    if (change === undefined) return reader.now(path);
    return typeof change.before === "string" ? reader.before(path, change.before) : undefined;
  }

  /** Root modules often share a file by linking to it. */
  #changeTo(path: string): Change | undefined {
    const { changes } = this.#survey;
    const direct = changes.at(path);
    const change = direct ?? changes.at(this.#realPath(path));
    if (direct === undefined && change?.before !== undefined) this.linked.set(path, change.before);
    return change;
  }

  #addEdit({ cause, pieces }: Edit, { trees }: Folder): void {
    const placed = trees.flatMap((tree) => pieces.map((piece) => ({ piece, tree })));
    this.#add(
      cause,
      placed.flatMap(({ piece, tree }) => piece.targetsIn(tree)),
    );
    // A file that goes together with the last call to read it is accounted for.
    for (const { change, isCertain } of placed.flatMap(({ piece, tree }) => this.#readers.readingsOf(piece, tree))) {
      if (isCertain && !this.#exists(change.path)) this.#claimed.add(change);
    }
  }

  #exists(path: string): boolean {
    return attempt(() => this.#config.files.status(path) !== undefined) ?? true;
  }

  #add(cause: Cause, targets: readonly Target[]): void {
    this.origins.push({ cause, targets });
  }

  #nameOf({ path }: Change): string {
    return this.#survey.reader.nameOf(path);
  }

  #realPath(path: string): string {
    return realPathOf(this.#config.files, path);
  }

  #list(folder: string): readonly string[] {
    return attempt(() => this.#config.files.list(folder)) ?? [];
  }
}

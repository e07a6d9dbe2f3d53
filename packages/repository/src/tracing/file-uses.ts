import { dirname, resolve } from "node:path";
import { inModule } from "@tfwalk/core/addresses/instance";
import type { Module, ModuleTree } from "@tfwalk/core/config/model";
import { isWithin } from "@tfwalk/core/files/within";
import { appendTo } from "@tfwalk/core/lists";
import { formatPlace, type Range } from "@tfwalk/hcl/diagnostics/range";
import { lazy } from "@tfwalk/hcl/lazy";
import { mapEntries } from "@tfwalk/hcl/values/parts";
import type { Value } from "@tfwalk/hcl/values/value";
import { isDefinite } from "../deployments/deployment";
import type { Folder } from "../deployments/folders";
import { textsIn } from "../evaluation/values";
import { isVariableFile, namesIn, realPathOf } from "../files/paths";
import type { Change } from "../git/changes";
import { addressTarget, type Target } from "../pieces/cause";
import { piecesIn, type Piece } from "../pieces/pieces";
import { readPieces } from "../pieces/read-pieces";
import type { Ledger } from "./ledger";
import type { Hit } from "./path-matcher";
import { pathUsesIn, type TextSite } from "./path-uses";
import type { Readers } from "./readers";

const SHOWN_FILES = 3;
const ofModules = new WeakMap<Module, ModuleUses>();

/** The pieces of a module that may use a file, sorted by how much work it takes to tell. */
interface ModuleUses {
  readonly all: readonly Piece[];
  /** Those that call a file function, and those that also or only hold text which must be evaluated. */
  readonly calling: readonly Piece[];
  readonly evaluated: readonly Piece[];
  /** The patterns of all the other texts. */
  readonly outlines: readonly string[];
}

/** Adds the changed files that a module's blocks read. */
export function traceFileUses(ledger: Ledger, readers: Readers, { path, trees }: Folder): void {
  const { config, checkout } = ledger.opened;
  const module = trees[0]?.module;
  if (module === undefined || !(ledger.survey.searchesTexts || mayCallFile(module))) return;
  const { all, calling, evaluated, outlines } = usesIn(module);
  const isNamed = (): boolean => outlines.some((pattern) => readers.matcher.ofText(pattern, path).length > 0);
  for (const piece of !ledger.survey.searchesTexts ? calling : isNamed() ? all : evaluated) {
    tracePiece(ledger, readers, piece, trees, (range) => checkout.renamed(range, config.directory));
  }
}

/** JSON may spell a function's name with escapes. */
function mayCallFile({ files }: Module): boolean {
  return files.some(
    ({ range: { filename, source } }) => filename.endsWith(".json") || /file\w*\s*[(/#]/.test(source.text),
  );
}

function usesIn(module: Module): ModuleUses {
  let uses = ofModules.get(module);
  if (uses === undefined) {
    const found = piecesIn(module).map((piece) => ({ piece, ...pathUsesIn(piece.syntax) }));
    const where = (counts: (text: TextSite) => boolean): Piece[] =>
      found.flatMap(({ piece, calls, texts }) => (calls.length > 0 || texts.some(counts) ? piece : []));
    const outlines = [...new Set(found.flatMap(({ texts }) => texts.flatMap(({ outline }) => outline ?? [])))];
    uses = {
      all: where(() => true),
      calling: where(() => false),
      evaluated: where(({ outline }) => outline === undefined),
      outlines,
    };
    ofModules.set(module, uses);
  }
  return uses;
}

/** Adds the changed files that a variable's value names, as `source_dir = "../src"` does in a variable file. */
export function traceNamedInValues(ledger: Ledger, readers: Readers): void {
  const { opened, survey } = ledger;
  const { config, checkout, terragrunt, declaration } = opened;
  if (!survey.searchesTexts) return;
  // Any variable file beside the root module may be the one that a deployment gives.
  const beside = isDefinite(opened) ? [] : namesIn(config.files, config.directory).filter(isVariableFile);
  const paths = [...config.inputs.filenames, ...beside].map((name) =>
    realPathOf(config.files, resolve(config.directory, name)),
  );
  const mayNamePath = (path: string): boolean => checkout.mentions(path, /[./]/);
  for (const piece of [...new Set(paths)].filter(mayNamePath).flatMap((path) => readPieces(checkout, path) ?? [])) {
    tracePiece(ledger, readers, piece, [config.root], (range) => range);
  }
  const declared = mapEntries(declaration?.variables ?? new Map<string, Value>(), (value) => ({
    value,
    range: declaration?.range,
  }));
  for (const [name, { value, range }] of [...(terragrunt?.unit.inputs.values ?? []), ...declared]) {
    // A path to a folder that holds the unit, such as the repository's, would count every file.
    const texts = textsIn(value).filter(
      (text) => /^(\.\.)?\//.test(text) && !isWithin(resolve(config.directory, text), opened.id.path),
    );
    const hits = texts.flatMap((text) => readers.matcher.ofText(text, config.directory));
    const target = addressTarget(opened.isOpaque === true ? "" : `var.${name}`);
    addUses(
      ledger,
      `the input ${name}`,
      hits.map((hit) => ({ ...hit, range, targets: [target] })),
    );
  }
}

/** A library is all the `.sym.hcl` files of its folder, and of the folders that it imports. */
export function traceLibraries(ledger: Ledger, { trees }: Folder): void {
  const { config, checkout } = ledger.opened;
  const { changes } = ledger.survey;
  for (const { name, library, range } of trees[0]?.module.libraries.values() ?? []) {
    const paths = (library?.filenames ?? []).map((filename) => resolve(config.directory, filename));
    const siblings = [...new Set(paths.map(dirname))].flatMap((folder) =>
      changes.inside(folder).filter(({ path }) => dirname(path) === folder && path.endsWith(".sym.hcl")),
    );
    const own = paths.flatMap((path) => changes.covering(realPathOf(config.files, path)));
    const targets = trees.map(({ path }) => addressTarget(inModule(path, `symbols.${name}`)));
    for (const change of new Set([...siblings, ...own])) {
      if (change.path.endsWith(".sym.hcl")) ledger.claim([change]);
      const file = ledger.nameOf(change);
      const cause = {
        kind: "read",
        file,
        detail: `${file} is read by symbols.${name}.`,
        range: checkout.renamed(range, config.directory),
      };
      ledger.add(cause, targets, [change]);
    }
  }
}

/** Adds one origin for each file that `reader` uses, and a gap for each path that may lead anywhere. */
export function addUses(
  ledger: Ledger,
  reader: string,
  uses: readonly (Hit & { range: Range | undefined; targets: readonly Target[] })[],
): void {
  const byChange = new Map<Change, (typeof uses)[number][]>();
  for (const use of uses) if (use.isCertain || !ledger.isIgnored(use.change)) appendTo(byChange, use.change, use);
  const strays: string[] = [];
  let strayRange: Range | undefined;
  for (const [change, all] of byChange) {
    const { isCertain, isStray, range } =
      all.find((use) => use.isCertain) ?? all.find((use) => use.isStray !== true) ?? all[0] ?? {};
    if (isCertain === true) ledger.claim([change]);
    const file = ledger.nameOf(change);
    const detail = `${file} ${isCertain === true ? "is" : "may be"} read by ${reader}.`;
    ledger.add(
      { kind: isCertain === true ? "read" : "may-read", file, detail, range },
      [...new Set(all.map(({ targets }) => targets))].flat(),
      [change],
      all.some((use) => use.isEvaluated !== true),
    );
    if (isStray === true) strays.push(file);
    strayRange ??= isStray === true ? range : undefined;
  }
  if (strayRange === undefined) return;
  const more = strays.length > SHOWN_FILES ? ` and ${strays.length - SHOWN_FILES} more` : "";
  const detail = `A part of this path is not known and may lead anywhere, so it is taken to read ${strays.slice(0, SHOWN_FILES).join(", ")}${more}.`;
  ledger.gaps.push({ kind: "unknown-path", subject: formatPlace(strayRange), detail, range: strayRange });
}

function tracePiece(
  ledger: Ledger,
  readers: Readers,
  piece: Piece,
  trees: readonly ModuleTree[],
  rename: (range: Range) => Range,
): void {
  const uses = trees.flatMap((tree) => {
    const targets = lazy(() => piece.targetsIn(tree));
    return readers.usesOf(piece, tree).map((use) => ({ ...use, range: rename(use.range), targets: targets() }));
  });
  if (uses.length > 0) addUses(ledger, piece.name, uses);
}

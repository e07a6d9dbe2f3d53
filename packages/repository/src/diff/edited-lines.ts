import { basename } from "node:path";
import { isOverrideFile } from "@tfwalk/core/config/filenames";
import type { Config, Module } from "@tfwalk/core/config/model";
import { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Attribute, Block, Expression } from "@tfwalk/hcl/syntax/ast";
import { contentKey } from "@tfwalk/hcl/values/inexact";
import { meaningOf } from "../evaluation/meaning";
import { editsBetween } from "../pieces/edits";
import { configurationPieces, type Piece } from "../pieces/pieces";
import type { DiffCause } from "./result";

/** The smallest part of a declaration that is edited. */
export interface EditedLine extends DiffCause {
  /** The names of the arguments, blocks and keys that lead to it, and its own text. */
  readonly keys: readonly string[];
}

type Node = Block | Attribute | Expression;

/** The edits between two configurations, by the address of the declaration that each bears on. */
export function editedLines(before: Config, after: Config): Map<string, EditedLine[]> {
  const found = new Map<string, EditedLine[]>();
  const add = (address: string, lines: readonly EditedLine[]): void =>
    void found.set(address, [...(found.get(address) ?? []), ...lines]);
  const ofPairs = new Map<string, readonly { pieces: readonly Piece[]; lines: readonly EditedLine[] }[]>();
  for (const path of new Set([...after.modules.keys(), ...before.modules.keys()])) {
    const [earlier, later] = [before.modules.get(path), after.modules.get(path)];
    const pair = JSON.stringify([earlier?.module.directory, later?.module.directory]);
    const edits = ofPairs.get(pair) ?? editsOf(earlier?.module, later?.module);
    ofPairs.set(pair, edits);
    for (const { pieces, lines } of edits) {
      const targets = [later, earlier].flatMap((tree) =>
        tree ? pieces.flatMap((piece) => piece.targetsIn(tree)) : [],
      );
      for (const address of new Set(
        targets.map((target) =>
          target.kind === "address" ? target.address : `provider["${target.source ?? ""}"] version`,
        ),
      ))
        add(address, lines);
    }
  }
  for (const [name, variable] of after.root.module.variables) {
    const [earlier, later] = [before, after].map(({ inputs }) =>
      inputs.files
        .flatMap(({ attributes }) => attributes)
        .find(({ expression }) => expression.range === inputs.rangeOf(name)),
    );
    const range = after.inputs.rangeOf(name);
    if (earlier !== undefined || later !== undefined) add(`var.${name}`, narrowed(earlier, later, []));
    else if (range !== undefined && givenKey(before, name) !== givenKey(after, variable.name)) {
      const old = before.inputs.rangeOf(name);
      add(`var.${name}`, [old === undefined ? lineAt(range, false, []) : firstEditedLine(old, range, [])]);
    }
  }
  return found;
}

function givenKey({ root, inputs }: Config, name: string): string | undefined {
  const variable = root.module.variables.get(name);
  const value = variable && inputs.valueOf(variable)?.value;
  return value && contentKey(value);
}

function editsOf(
  before: Module | undefined,
  after: Module | undefined,
): { pieces: readonly Piece[]; lines: readonly EditedLine[] }[] {
  const unshared = (own: Module | undefined, other: Module | undefined): Piece[] => {
    const texts = new Set(other?.files.map(({ range }) => range.source.text));
    return own?.files.filter(({ range }) => !texts.has(range.source.text)).flatMap(configurationPieces) ?? [];
  };
  const earlier = new Set(unshared(before, after));
  return editsBetween([...earlier], unshared(after, before)).map(({ pieces }) => {
    const lines = [...new Set(pieces.map(overrideOf))].flatMap((file) => {
      const own = pieces.filter((piece) => overrideOf(piece) === file);
      const [old, fresh] = [own.find((piece) => earlier.has(piece)), own.find((piece) => !earlier.has(piece))];
      const lone = file === undefined || (old && fresh) ? undefined : (old ?? fresh)?.syntax;
      // A block that comes or goes in an override file only sets arguments of one that stays.
      const parts = lone && "labels" in lone ? partsOf(lone) : undefined;
      return (
        parts?.map(({ key, node }) => lineAt(node.range, old !== undefined, [key])) ??
        narrowed(old?.syntax, fresh?.syntax, [])
      );
    });
    return { pieces, lines };
  });
}

function overrideOf({ range: { filename } }: Piece): string | undefined {
  return isOverrideFile(basename(filename)) ? filename : undefined;
}

function narrowed(before: Node | undefined, after: Node | undefined, keys: readonly string[]): EditedLine[] {
  if (before === undefined || after === undefined)
    return [before, after].flatMap((node) => (node ? lineAt(node.range, node === before, keys) : []));
  if (before.range.text === after.range.text && !("body" in before)) return [];
  const [old, fresh] = [partsOf(before), partsOf(after)];
  if (old === undefined || fresh === undefined)
    return meaningOf(before) === meaningOf(after) ? [] : [firstEditedLine(before.range, after.range, keys)];
  const [earlier, later] = [notSpelledIn(fresh, old), notSpelledIn(old, fresh)];
  const unmatched = (own: readonly Part[], other: readonly Part[]): Part[] => {
    const meanings = new Set(other.map(({ key, node }) => key + meaningOf(node)));
    return own.filter(({ key, node }) => !meanings.has(key + meaningOf(node)));
  };
  const gone = unmatched(earlier, later);
  const lines = unmatched(later, earlier).flatMap(({ key, node }) => {
    const at = gone.findIndex((part) => part.key === key);
    return narrowed(at < 0 ? undefined : gone.splice(at, 1)[0]?.node, node, [...keys, key]);
  });
  const all = [...lines, ...gone.flatMap(({ key, node }) => narrowed(node, undefined, [...keys, key]))];
  return all.length > 0 || meaningOf(before) === meaningOf(after) ? all : [lineAt(after.range, false, keys)];
}

interface Part {
  readonly key: string;
  readonly node: Node;
}

/** Most parts of a large value keep their text, which is cheaper to compare than their meaning. */
function notSpelledIn(other: readonly Part[], own: readonly Part[]): Part[] {
  const texts = new Set(other.map(({ key, node }) => `${key} ${node.range.text}`));
  return own.filter(({ key, node }) => "labels" in node || !texts.has(`${key} ${node.range.text}`));
}

/** Undefined where it is not worth taking apart. */
function partsOf(node: Node): Part[] | undefined {
  if ("body" in node && "labels" in node) {
    const { attributes, blocks } = node.body;
    return [
      ...attributes.map((each) => ({ key: each.name, node: each })),
      ...blocks.map((each) => ({ key: each.type === "dynamic" ? (each.labels[0] ?? "") : each.type, node: each })),
    ];
  }
  if (!("kind" in node)) return [{ key: "", node: node.expression }];
  if (node.kind === "object")
    return node.items.map(({ key, value }) => ({
      key: key.kind === "string" ? key.value : key.range.text,
      node: value,
    }));
  const items = node.kind === "tuple" ? node.items : node.kind === "call" ? node.args : undefined;
  return items?.map((item) => ({ key: "", node: item }));
}

/** In a heredoc or any other long expression, the first line that differs. */
function firstEditedLine(before: Range, after: Range, keys: readonly string[]): EditedLine {
  const [earlier, later] = [before.text, after.text];
  let same = 0;
  while (same < later.length - 1 && earlier[same] === later[same]) same++;
  const start = after.startOffset + later.lastIndexOf("\n", same - 1) + 1;
  return lineAt(new Range(after.source, start, after.endOffset), false, keys);
}

function lineAt(range: Range, removed: boolean, keys: readonly string[]): EditedLine {
  return { file: range.filename, range, removed, keys: keys.filter((key) => key !== "") };
}

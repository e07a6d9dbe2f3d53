import { inModule } from "@tfwalk/core/addresses/instance";
import {
  formatProviderConfiguration,
  formatProviderReference,
  formatProviderSource,
} from "@tfwalk/core/addresses/provider";
import { addressesIn, setsVariable } from "@tfwalk/core/config/blocks/outline";
import type { Module, ModuleTree, Repetition } from "@tfwalk/core/config/model";
import { sourceOf } from "@tfwalk/core/config/provider-source";
import { stepName } from "@tfwalk/core/decoding/names";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Attribute, Block, Body } from "@tfwalk/hcl/syntax/ast";
import { addressTarget, type Target } from "./cause";

/** The smallest part of a file whose change can be traced alone: a block, a local, or an argument of a module call. */
export interface Piece {
  /** What messages call it. An edit leaves it the same. */
  readonly name: string;
  readonly syntax: Block | Attribute;
  readonly range: Range;
  /** What it feeds, in one call of its module. */
  targetsIn(tree: ModuleTree): readonly Target[];
  /** The `count` or `for_each` that repeats it, in one call of its module. */
  repetitionIn(tree: ModuleTree): Repetition | undefined;
}

const ofModules = new WeakMap<Module, readonly Piece[]>();

/** Those of a loaded module, whose ranges name their files as its configuration does. */
export function piecesIn(module: Module): readonly Piece[] {
  const pieces = ofModules.get(module) ?? module.files.flatMap(configurationPieces);
  ofModules.set(module, pieces);
  return pieces;
}

/** It works on syntax, not on the loaded module, so that what the loader has no use for still counts. */
export function configurationPieces({ attributes, blocks }: Body): Piece[] {
  return [...attributes.map((attribute) => wholeModule(attribute.name, attribute)), ...blocks.flatMap(piecesOf)];
}

export function variablePieces({ attributes, blocks }: Body): Piece[] {
  return [
    ...attributes.map((attribute) => piece(`var.${attribute.name}`, attribute)),
    ...blocks.map((block) => wholeModule(block.type, block)),
  ];
}

export function lockPieces({ blocks }: Body): Piece[] {
  // Terraform and OpenTofu lock the same provider under different hosts.
  const sourceIn = ({ labels }: Block): string | undefined =>
    labels[0]?.replace(/^registry\.terraform\.io\//, "registry.opentofu.org/");
  return blocks.map((block) => ({
    ...piece(`the lock of ${block.labels.join(" ")}`, block),
    targetsIn: () => [...new Set([block.labels[0], sourceIn(block)])].map((source) => ({ kind: "providers", source })),
  }));
}

function piecesOf(block: Block): Piece[] {
  const { type, body } = block;
  switch (type) {
    case "locals":
      return body.attributes.map((attribute) => piece(`local.${attribute.name}`, attribute));
    case "module":
      return callPieces(block);
    case "provider":
      return [providerPiece(block)];
    case "terraform":
      return [...body.attributes.map((item) => wholeModule(item.name, item)), ...body.blocks.flatMap(settingPieces)];
    case "moved":
    case "removed":
    case "import":
      return [refactoringPiece(block)];
    default: {
      const addresses = addressesIn(block);
      const [address] = addresses;
      if (address === undefined) return [wholeModule([type, ...block.labels].join("."), block)];
      return [
        {
          ...piece(address, block, addresses),
          repetitionIn: ({ module }) => module.resources.get(address)?.repetition,
        },
      ];
    }
  }
}

/** An argument feeds one variable. All the rest of the call bears on the whole module. */
function callPieces(block: Block): Piece[] {
  const call = ["module", ...block.labels].join(".");
  const { attributes } = block.body;
  const rest = { ...block.body, attributes: attributes.filter((attribute) => !setsVariable(attribute)) };
  const given = attributes.filter(setsVariable);
  return [
    piece(call, { ...block, body: rest }),
    ...given.map((argument) => ({
      ...piece(`the argument ${argument.name} of ${call}`, argument, [`${call}.var.${argument.name}`]),
      repetitionIn: ({ module }: ModuleTree) => module.moduleCalls.get(block.labels[0] ?? "")?.repetition,
    })),
  ];
}

function providerPiece(block: Block): Piece {
  const [name = ""] = block.labels;
  const written = block.body.attributes.find((attribute) => attribute.name === "alias")?.expression;
  const alias = written?.kind === "string" ? written.value : undefined;
  if (written !== undefined && alias === undefined) return wholeModule(`provider.${name}`, block);
  return {
    ...piece(`provider.${formatProviderReference({ name, alias })}`, block),
    targetsIn: ({ path, module }) => [
      addressTarget(inModule(path, formatProviderConfiguration(sourceOf(module, name), alias))),
    ],
  };
}

/** One version of a provider serves every module, so a requirement reaches beyond its own. */
function settingPieces(block: Block): Piece[] {
  if (block.type !== "required_providers") return [wholeModule(`the ${block.type} block`, block)];
  return block.body.attributes.map((requirement) => ({
    ...piece(`the requirement for ${requirement.name}`, requirement),
    targetsIn: ({ module }) => [
      { kind: "providers", source: formatProviderSource(sourceOf(module, requirement.name)) },
    ],
  }));
}

function refactoringPiece(block: Block): Piece {
  const ends = block.body.attributes.filter(({ name }) => name === "from" || name === "to").map(plainAddress);
  const addresses = ends.filter((address) => address !== undefined);
  const name = `the ${block.type} block${addresses.length > 0 ? ` for ${addresses.at(-1) ?? ""}` : ""}`;
  return addresses.length === ends.length ? piece(name, block, addresses) : wholeModule(name, block);
}

/** Without its keys. */
function plainAddress({ expression }: Attribute): string | undefined {
  const [start, further] = expression.kind === "access" ? [expression.source, expression.steps] : [expression, []];
  if (start.kind !== "traversal" || stepName(start, 0) === undefined) return undefined;
  const names = [...start.steps, ...further].flatMap((step) => (step.kind === "attribute" ? step.name : []));
  return [start.name, ...names].join(".");
}

function piece(name: string, syntax: Piece["syntax"], addresses: readonly string[] = [name]): Piece {
  const targetsIn = ({ path }: ModuleTree): Target[] =>
    addresses.map((address) => addressTarget(inModule(path, address)));
  return { name, syntax, range: syntax.range, targetsIn, repetitionIn: () => ownRepetition(syntax) };
}

function wholeModule(name: string, syntax: Piece["syntax"]): Piece {
  return { ...piece(name, syntax), targetsIn: ({ path }) => [addressTarget(path)] };
}

/** That of an `import` or a `provider` block. */
function ownRepetition(syntax: Piece["syntax"]): Repetition | undefined {
  const forEach = "body" in syntax ? syntax.body.attributes.find(({ name }) => name === "for_each") : undefined;
  return forEach && { kind: "for_each", expression: forEach.expression };
}

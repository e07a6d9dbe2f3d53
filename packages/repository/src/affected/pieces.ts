import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Attribute, Block, Body } from "@tfwalk/hcl/syntax/ast";
import { inModule } from "@tfwalk/core/addresses/instance";
import {
  formatProviderConfiguration,
  formatProviderReference,
  formatProviderSource,
} from "@tfwalk/core/addresses/provider";
import { stepName } from "@tfwalk/core/config/blocks/names";
import type { ModuleTree } from "@tfwalk/core/config/model";
import { sourceOf } from "@tfwalk/core/config/provider-source";
import { addressTarget, type Target } from "./cause";

/** The smallest part of a file whose change can be traced alone: a block, a local, or an argument of a module call. */
export interface Piece {
  /** What messages call it. An edit leaves it the same. */
  readonly name: string;
  readonly syntax: Block | Attribute;
  readonly range: Range;
  /** What it feeds, in one call of its module. */
  targetsIn(tree: ModuleTree): readonly Target[];
}

const CALL_ARGUMENTS = new Set(["source", "version", "count", "for_each", "depends_on", "providers"]);
const ADDRESS_PREFIXES = new Map([
  ["variable", ["var"]],
  ["output", ["output"]],
  ["resource", []],
  ["data", ["data"]],
  ["ephemeral", ["ephemeral"]],
  ["check", ["check"]],
]);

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
      const address = addressOf(block);
      if (address === undefined) return [wholeModule([type, ...block.labels].join("."), block)];
      const ownData = type === "check" ? body.blocks.flatMap((nested) => addressOf(nested) ?? []) : [];
      return [piece(address, block, [address, ...ownData])];
    }
  }
}

function addressOf({ type, labels }: Block): string | undefined {
  return ADDRESS_PREFIXES.get(type)?.concat(labels).join(".");
}

/** An argument feeds one variable. All the rest of the call bears on the whole module. */
function callPieces(block: Block): Piece[] {
  const call = ["module", ...block.labels].join(".");
  const { attributes } = block.body;
  const rest = { ...block.body, attributes: attributes.filter(({ name }) => CALL_ARGUMENTS.has(name)) };
  const given = attributes.filter(({ name }) => !CALL_ARGUMENTS.has(name));
  return [
    piece(call, { ...block, body: rest }),
    ...given.map((argument) =>
      piece(`the argument ${argument.name} of ${call}`, argument, [`${call}.var.${argument.name}`]),
    ),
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
  return { name, syntax, range: syntax.range, targetsIn };
}

function wholeModule(name: string, syntax: Piece["syntax"]): Piece {
  return { name, syntax, range: syntax.range, targetsIn: ({ path }) => [addressTarget(path)] };
}

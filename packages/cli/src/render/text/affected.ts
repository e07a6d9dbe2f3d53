import type { AffectedNode, AffectedResult, AffectedRootsResult, Cause, ChangedFile } from "@tfwalk/library/index";
import { styled, type Line } from "../../io/line";
import { columnWidth, count, groupBy, heading, place, sections } from "./layout";

const SHOWN = { causes: 25, nodes: 12, causesOfRoot: 3, files: 10 };

export function affectedLines({ affected, causes, nodes, outputs }: AffectedResult, full: boolean): Iterable<Line> {
  if (!affected) return ["The change affects nothing in this configuration."];
  const reached = groupBy(nodes, ({ cause }) => cause);
  const ofCause = (cause: Cause): Line[] => [
    causeLine(cause, ""),
    ...nodeLines(reached.get(cause) ?? [], full ? Infinity : SHOWN.nodes),
  ];
  return sections([
    folded(causes, full ? Infinity : SHOWN.causes, ofCause, "", "cause"),
    [
      heading("Affected", `the root module and ${count(nodes.length, "node")}`),
      heading("Outputs", outputs.join(", ") || "none"),
    ],
  ]);
}

export function rootLines(
  { deployments, removedDeployments, files }: AffectedRootsResult,
  full: boolean,
): Iterable<Line> {
  const listed = deployments.flatMap(({ name, directory, causes }): Line[] => [
    nameLine(name, directory, ""),
    ...folded(causes, full ? Infinity : SHOWN.causesOfRoot, (cause) => [causeLine(cause, "  ")], "  ", "cause"),
  ]);
  const removed = removedDeployments.map(({ name, directory }) => nameLine(name, directory, "  "));
  const isOpen = files.some(({ outcome }) => outcome === "untraced");
  const none = isOpen
    ? "No root module is known to be affected, but not every file could be traced."
    : "The change affects no root module.";
  const unreached = files.filter(({ outcome, detail }) => outcome === "unreached" && detail !== undefined);
  const fileLine = ({ file, detail = "" }: ChangedFile): Line[] => [[`  ${file}  `, styled("dim", detail)]];
  return sections([
    listed.length + removed.length > 0 ? listed : [none],
    removed.length === 0 ? [] : [heading("Removed"), ...removed],
    unreached.length === 0
      ? []
      : [
          heading("Reaches no root module"),
          ...folded(unreached, full ? Infinity : SHOWN.files, fileLine, "  ", "file"),
        ],
  ]);
}

function nameLine(name: string, directory: string, margin: string): Line {
  return [margin, styled("bold", name), name === directory ? "" : styled("dim", `  ${directory}`)];
}

function causeLine({ detail, range }: Cause, margin: string): Line {
  return [margin, range === undefined ? "" : styled("cyan", `${place(range)}: `), detail];
}

function nodeLines(nodes: readonly AffectedNode[], shown: number): Line[] {
  const width = columnWidth(nodes.slice(0, shown + 1).map(({ address }) => address));
  const lineOf = ({ address, removed, via }: AffectedNode): Line[] => {
    const remark = [removed && "removed", via !== undefined && `through ${via}`].filter(Boolean).join(", ");
    return [remark === "" ? `  ${address}` : [`  ${address.padEnd(width)}  `, styled("dim", remark)]];
  };
  return folded(nodes, shown, lineOf, "  ", "node");
}

export function folded<Item>(
  items: readonly Item[],
  shown: number,
  linesOf: (item: Item) => Line[],
  margin: string,
  noun: string,
): Line[] {
  if (items.length <= shown + 1) return items.flatMap(linesOf);
  const more = `${margin}… and ${count(items.length - shown, `more ${noun}`)} (--full lists them)`;
  return [...items.slice(0, shown).flatMap(linesOf), more];
}

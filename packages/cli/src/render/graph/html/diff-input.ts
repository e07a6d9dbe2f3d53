import type { DiffResult, GraphListing, ItemDiff, ResourceDiff } from "@tfwalk/library/index";
import { withoutKeys } from "../../../viewer/instance-keys";
import { placesOf, remarkOn } from "../../text/diff";
import { argumentLines } from "../../text/diff-arguments";
import { abridged, groupBy } from "../../text/layout";
import type { ListedVertex, PageInput, VertexChange } from "./page-input";

type Item = ItemDiff & Partial<ResourceDiff> & { readonly kind: string };
type ListedEdge = GraphListing["edges"][number];

/** A block with changed instances becomes three steps: its start, those instances, and its end. */
const [START, INSTANCE, END, STEPS] = [0, 1, 2, 3];

/**
 * The graph of the later revision, with a vertex for each thing that differs. What that revision no longer declares
 * stands alone, since the graph has no edges for it.
 */
export function diffInput(
  directory: string,
  later: GraphListing,
  result: DiffResult,
  showValues: boolean,
): { graph: GraphListing; page: PageInput } {
  const declared = new Map(later.nodes.filter(({ bookkeeping }) => !bookkeeping).map((node) => [node.address, node]));
  const nodes = new Map(later.nodes.map((node) => [node.id, { ...node, wave: node.wave * STEPS + START }]));
  const changes = new Map<string, VertexChange>();
  const ends = new Map<string, string>();
  const added: ListedEdge[] = [];
  const join = (from: string, to: string): number => added.push({ from, to, reasons: [] });

  const items = itemsOf(result);
  const shares = new Map(
    Array.from(
      groupBy(items, ({ address }) => withoutKeys(address)),
      ([block, same]) => [block, same.length],
    ),
  );
  for (const item of items) {
    const block = declared.get(withoutKeys(item.address)) ?? declared.get(item.address);
    // Most blocks have one instance, which can stand in the block's place.
    const isWhole = block?.address === item.address && shares.get(withoutKeys(item.address)) === 1;
    const id = isWhole ? block.id : item.address;
    changes.set(id, changeOf(item, showValues));
    if (isWhole) continue;
    if (block === undefined) {
      nodes.set(id, undeclared(id, item));
      continue;
    }
    const [wave, end] = [block.wave * STEPS, `${block.address} (instances)`];
    nodes.set(id, { ...block, id, address: item.address, wave: wave + INSTANCE });
    join(id, block.id);
    join(end, id);
    ends.set(block.id, end);
    nodes.set(end, { ...block, id: end, bookkeeping: true, wave: wave + END });
    nodes.set(block.id, { ...block, bookkeeping: true, wave: wave + START });
  }

  const edges = [...later.edges.map((edge) => ({ ...edge, to: ends.get(edge.to) ?? edge.to })), ...added];
  const graph = { nodes: [...nodes.values()], edges };
  return { graph, page: { directory, subject: "diff", changes, waves: wavesOf(graph, changes) } };
}

function itemsOf({ resources, deferred, modules, providers, settings, outputs }: DiffResult): Item[] {
  const as = (kind: string, items: readonly ItemDiff[]): Item[] => items.map((item) => ({ ...item, kind }));
  return [
    ...[...resources, ...deferred].map((item) => ({ ...item, kind: item.mode === "data" ? "data" : "resource" })),
    ...[as("module", modules), as("provider", providers), as("setting", settings), as("output", outputs)].flat(),
  ];
}

function undeclared(id: string, { address, kind }: Item): ListedVertex {
  const module = /^(?:module\.[^.]+\.)*/.exec(withoutKeys(address))?.[0].slice(0, -1) ?? "";
  return { id, kind, address, module, bookkeeping: false, wave: 0 };
}

function changeOf(item: Item, showValues: boolean): VertexChange {
  const { change, action, because, causes, arguments: differences } = item;
  const names = [...new Set(differences.map(({ path }) => path.replace(/[.[].*/s, "")))].filter((name) => name !== "");
  const remarks = [
    remarkOn(item),
    names.length > 0 && (change === "changed" || change === "may-change") ? `differs in: ${names.join(", ")}` : "",
    because.length > 0 && change === "may-change" ? `because of ${abridged(because, 3)}` : "",
    causes.length > 0 ? `from ${placesOf(causes, "")}` : "",
  ];
  const view = { full: true, showSensitive: false };
  return {
    action: action === "replace" ? "replaced" : change,
    remarks: remarks.filter((remark) => remark !== ""),
    values: showValues ? differences.flatMap((difference) => argumentLines(difference, view)) : [],
  };
}

/** A change is in wave 1 if it needs no other change, and else in one more than the highest of those. */
function wavesOf({ nodes, edges }: GraphListing, changes: ReadonlyMap<string, unknown>): Map<string, number> {
  const graphWaves = new Map(nodes.map(({ id, wave }) => [id, wave]));
  const below = new Map<string, number>();
  const levelOf = (id: string): number => (below.get(id) ?? 0) + Number(changes.has(id));
  for (const { from, to } of edges.toSorted((a, b) => (graphWaves.get(a.from) ?? 0) - (graphWaves.get(b.from) ?? 0))) {
    below.set(from, Math.max(below.get(from) ?? 0, levelOf(to)));
  }
  return new Map(Array.from(changes.keys(), (id) => [id, levelOf(id)]));
}

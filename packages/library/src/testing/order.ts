import type { DependencyGraph } from "@tfwalk/core/graph/graph";
import { appendTo } from "@tfwalk/core/lists";

const RESOURCE_KINDS = new Set(["resource", "data", "ephemeral"]);

/** Two vertices, of which `later` does not wait for `earlier`. */
export interface Unordered {
  readonly earlier: string;
  readonly later: string;
  /** False where it may wait after all, depending on the inside of a module that is not installed. */
  readonly certain: boolean;
}

/**
 * Finds a part of `second` and a part of `first` that it does not wait for. The unseen resources of an opaque module
 * run between its `(expand)` and its `(close)`: they wait at least for what the one does, and at most the other.
 */
export function findUnordered(
  graph: DependencyGraph,
  first: readonly string[],
  second: readonly string[],
): Unordered | undefined {
  const opaque = opaqueModules(graph);
  const earlier = workOf(graph, first, opaque, "close");
  const real = (id: string): string[] => graph.outNeighbors(id);
  const doubted = findMissed(graph, earlier, workOf(graph, second, opaque, "expand"), real);
  if (doubted === undefined || opaque.size === 0) return doubted && { ...doubted, certain: true };

  const assumed = new Map<string, string[]>();
  for (const { from, to } of graph.getAttribute("assumedEdges")) if (graph.hasNode(to)) appendTo(assumed, from, to);
  const possible = (id: string): string[] => [...real(id), ...(assumed.get(id) ?? [])];
  const missed = findMissed(graph, earlier, workOf(graph, second, opaque, "close"), possible);
  return { ...(missed ?? doubted), certain: missed !== undefined };
}

function findMissed(
  graph: DependencyGraph,
  earlier: readonly string[],
  second: readonly string[],
  awaitedBy: (id: string) => readonly string[],
): Omit<Unordered, "certain"> | undefined {
  const waveOf = (id: string): number => graph.getNodeAttribute(id, "wave");
  const shared = new Set(earlier);
  const ordered = new Set<string>();
  for (const later of second.filter((id) => !shared.has(id)).sort((left, right) => waveOf(left) - waveOf(right))) {
    // Waiting for a part that is in order already saves a search.
    if (!awaitedBy(later).some((next) => ordered.has(next))) {
      const awaited = new Set([later]);
      for (const from of awaited) for (const to of awaitedBy(from)) awaited.add(to);
      const missed = earlier.find((other) => !awaited.has(other));
      if (missed !== undefined) return { earlier: missed, later };
    }
    ordered.add(later);
  }
  return undefined;
}

/** A module's resources are what runs, and one `end` of an opaque module stands for its own. Others are taken whole. */
function workOf(
  graph: DependencyGraph,
  ids: readonly string[],
  opaque: ReadonlySet<string>,
  end: "expand" | "close",
): readonly string[] {
  const work = ids.flatMap((id) => {
    const { kind, address, bookkeeping } = graph.getNodeAttributes(id);
    if (RESOURCE_KINDS.has(kind)) return bookkeeping ? [] : [id];
    // One end that is named alone means that vertex.
    return ids.length > 1 && opaque.has(address) && !bookkeeping ? [`${address} (${end})`] : [];
  });
  return work.length > 0 ? work : ids;
}

/** The modules that are not installed: those with no vertex from a file of their own. */
function opaqueModules(graph: DependencyGraph): ReadonlySet<string> {
  const callFiles = new Map<string, string>();
  graph.forEachNode((_id, { kind, address, range, bookkeeping }) => {
    const isCall = kind === "module" && !bookkeeping && graph.hasNode(`${address} (close)`);
    if (isCall && range !== undefined) callFiles.set(address, range.filename);
  });
  graph.forEachNode((_id, { module, range }) => {
    if (range?.filename !== callFiles.get(module)) callFiles.delete(module);
  });
  const paths = [...callFiles.keys()];
  if (!graph.someNode((_id, { action }) => action !== undefined)) return new Set(paths);
  // An apply also leaves out the inside of a module that does not change, so only an assumed edge tells them apart.
  const assumedEnds = new Set(graph.getAttribute("assumedEdges").flatMap(({ from, to }) => [from, to]));
  return new Set(paths.filter((path) => assumedEnds.has(`${path} (close)`)));
}

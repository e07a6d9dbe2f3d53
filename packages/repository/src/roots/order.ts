import type { DirectedGraph } from "graphology";
import { componentsOf } from "@tfwalk/core/graph/components";
import { cycleOf } from "@tfwalk/core/graph/cycles";
import { Digraph, type Vertex } from "@tfwalk/core/graph/digraph";
import type { GraphNode } from "@tfwalk/core/nodes/capabilities";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Deployment } from "../inspection/describe";

/** Why one deployment waits for another. */
export interface RootLink {
  /** The deployment that waits, and the one that it waits for. */
  readonly from: string;
  readonly to: string;
  /** `remote-state`, `tfe-outputs`, `dependency` or `depends-on`. */
  readonly kind: string;
  /** Such as `data.terraform_remote_state.net` or `dependency.vpc`. */
  readonly subject: string;
  /** The outputs that are read by name, sorted. */
  readonly outputs: readonly string[];
  /** Otherwise it is the best guess, and has a gap. */
  readonly certain: boolean;
  readonly range: Range;
}

export interface RootAttributes extends Deployment {
  /** 1 with no dependencies, else one more than the highest among them. The members of a cycle share a wave. */
  readonly wave: number;
}

export interface RootEdgeAttributes {
  readonly links: readonly RootLink[];
  /** The edge is on a reported loop. */
  readonly cycle?: true | undefined;
}

/** A graphology graph whose keys are the names of deployments. An edge's source waits for its target. */
export type RootGraph = DirectedGraph<RootAttributes, RootEdgeAttributes>;

export interface Ordering {
  readonly graph: RootGraph;
  readonly waves: readonly (readonly string[])[];
  /** Those that the graph holds. A guess that would close a cycle is left out. */
  readonly links: readonly RootLink[];
  readonly diagnostics: readonly Diagnostic[];
}

export async function orderDeployments(
  deployments: readonly Deployment[],
  candidates: readonly RootLink[],
): Promise<Ordering> {
  const [graphology, { hasCycle, topologicalGenerations }] = await Promise.all([
    import("graphology"),
    import("graphology-dag"),
  ]);
  const graphOf = (links: readonly RootLink[]): RootGraph => {
    const graph: RootGraph = new graphology.DirectedGraph();
    for (const deployment of deployments) graph.addNode(deployment.name, { ...deployment, wave: 1 });
    for (const link of links) {
      const { from, to } = link;
      if (!graph.hasEdge(from, to)) graph.addEdgeWithKey(`e${graph.size}`, from, to, { links: [] });
      graph.updateEdgeAttribute(from, to, "links", (known = []) => [...known, link]);
    }
    return graph;
  };
  let [links, graph] = [candidates, graphOf(candidates)];
  const leaders = new Map<string, string>();
  const diagnostics: Diagnostic[] = [];
  if (hasCycle(graph)) {
    const groups = new Map(componentsIn(graph).flatMap((members) => members.map(({ id }) => [id, members] as const)));
    links = links.filter(({ from, to, certain }) => certain || groups.get(from) !== groups.get(to));
    graph = graphOf(links);
    for (const { members, loop, diagnostic } of componentsIn(graph).flatMap((component) => cycleOf(component) ?? [])) {
      diagnostics.push(diagnostic);
      for (const { from, to } of loop) graph.setEdgeAttribute(from, to, "cycle", true);
      for (const { id } of members) leaders.set(id, members[0]?.id ?? id);
    }
  }

  // Generations start at the nodes that no edge leads to, so here the edges run the other way. A cycle is one node.
  const leaderOf = (name: string): string => leaders.get(name) ?? name;
  const forward = new graphology.DirectedGraph();
  for (const { name } of deployments) forward.mergeNode(leaderOf(name));
  for (const { from, to } of links)
    if (leaderOf(from) !== leaderOf(to)) forward.mergeEdge(leaderOf(to), leaderOf(from));
  const generations = forward.order === 0 ? [] : topologicalGenerations(forward);
  const waveOf = new Map(generations.flatMap((names, index) => names.map((name) => [name, index] as const)));
  const waves = generations.map((): string[] => []);
  for (const { name } of deployments) {
    const index = waveOf.get(leaderOf(name)) ?? 0;
    waves[index]?.push(name);
    graph.setNodeAttribute(name, "wave", index + 1);
  }
  return { graph, waves, links, diagnostics };
}

/** graphology's own search for components recurses, which a long chain of deployments would overflow. */
function componentsIn(graph: RootGraph): Vertex<GraphNode>[][] {
  const plain = new Digraph<GraphNode>();
  graph.forEachNode((id) => void plain.add(id, { id, kind: "deployment", address: id, module: "" }));
  graph.forEachEdge((_, { links }, source, target) => {
    const [from, to] = [plain.get(source), plain.get(target)];
    if (from && to)
      plain.link(
        from,
        to,
        links.map(({ range }) => ({ kind: "depends-on", range })),
      );
  });
  return componentsOf(plain.vertices);
}

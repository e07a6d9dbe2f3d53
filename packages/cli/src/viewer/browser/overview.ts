import { verticesOf } from "./box";
import { button, element, type Content } from "./dom";
import { cyclesOf, type Edge, type Vertex } from "./graph";
import { breakable, section } from "./lists";
import { edgeScope } from "./scope";
import { kindDot } from "./shapes";
import type { Viewer } from "./state";
import { count, nounOf, waveRange } from "./words";

const KEYS = [
  ["/", "Search"],
  ["← ↑ → ↓", "Move between boxes"],
  ["Enter", "Select or open"],
  ["d", "Go to the details"],
  ["Backspace", "Go up"],
  ["[ ]", "Step through the waves"],
  ["+ − 0", "Zoom, and fit"],
  ["Esc", "Select nothing"],
] as const;

/** What the panel shows while nothing is selected. */
export function overview(viewer: Viewer): Content[] {
  const { graph, scope } = viewer;
  const vertices = verticesOf(scope.boxes);
  const inside = new Set(vertices);
  const cycles = cyclesOf(graph).filter((edges) => edges.some(({ from }) => inside.has(from)));
  const calls = vertices.flatMap(({ needs }) =>
    needs.flatMap((edge) => edge.functions.map((name) => ({ name, edge }))),
  );
  const functions = [...Map.groupBy(calls, ({ name }) => name)];
  const edgesRow = (title: string, edges: readonly Edge[]): Content[] => [
    button("link", () => viewer.enter(edgeScope(graph, title, edges), { kind: "edges", edges }), breakable(title)),
    element("span", "remark", count(edges.length, "edge")),
  ];
  const sections = [
    section("Cycles", cycles, (edges) => edgesRow(`Cycle through ${edges[0]?.from.label ?? ""}`, edges), "cycle"),
    section(
      "Provider functions",
      functions,
      ([name, same]) =>
        edgesRow(
          name,
          same.map(({ edge }) => edge),
        ),
      "call",
    ),
    section("Notices", graph.notices, (notice) => [element("span", "notice", notice)]),
  ];
  return [
    element("h2", "", breakable(scope.title)),
    element(
      "p",
      "remark",
      vertices.length > 0 ? `${count(vertices.length, "node")} in ${waveRange(vertices)}` : "The graph is empty.",
    ),
    census(vertices),
    ...sections.filter((made) => made.querySelector("li") !== null),
    element("h3", "", "Keys"),
    element(
      "dl",
      "keys",
      ...KEYS.flatMap(([key, effect]) => [element("dt", "", element("kbd", "", key)), element("dd", "", effect)]),
    ),
  ];
}

/** How many there are of each kind. It is also the key to the colours. */
function census(vertices: readonly Vertex[]): HTMLElement {
  const declared = vertices.filter(({ bookkeeping, name }) => !bookkeeping && !name.endsWith(" (validation)"));
  const kinds = [...Map.groupBy(declared, ({ kind }) => kind)].sort(([, a], [, b]) => b.length - a.length);
  return element(
    "div",
    "census",
    ...kinds.map(([kind, same]) => element("span", "", kindDot(kind), count(same.length, nounOf(kind)))),
  );
}

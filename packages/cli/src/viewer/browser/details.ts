import type { ReasonData } from "../data";
import { button, element, type Content } from "./dom";
import type { Edge, Vertex } from "./graph";
import { breakable, byInterest, edgeSection, section, vertexLink } from "./lists";
import { overview } from "./overview";
import { vertexScope } from "./scope";
import type { Viewer } from "./state";
import { count, nounOf } from "./words";

const REASONS_SHOWN = 20;

/** What the panel says of the selection. */
export function details(viewer: Viewer): Content[] {
  const { selection } = viewer;
  const vertexRow = (vertex: Vertex): Content[] => [vertexLink(viewer, vertex)];
  switch (selection.kind) {
    case "none":
      return overview(viewer);
    case "vertex":
      return vertexDetails(viewer, selection.vertex);
    case "edges": {
      const order = ({ cycle, functions }: Edge): number => (cycle ? 0 : functions.length > 0 ? 1 : 2);
      const edges = selection.edges.toSorted((a, b) => order(a) - order(b));
      return [element("h2", "", "Why it waits"), section("Edges", edges, (edge) => [edgeCard(viewer, edge)])];
    }
    case "wave": {
      const vertices = viewer.graph.vertices.filter(({ wave }) => wave === selection.wave).sort(byInterest);
      const remark =
        vertices.length > 0
          ? "Each waits only for earlier waves, unless it is on a cycle."
          : "Its steps only hand on the values of variables, or were left out of this graph.";
      return [
        element("h2", "", `Wave ${selection.wave}`),
        element("p", "remark", remark),
        section("Nodes", vertices, vertexRow),
      ];
    }
    case "search":
      return [element("h2", "", "Search"), section("Matches", selection.matches, vertexRow)];
  }
}

function vertexDetails(viewer: Viewer, vertex: Vertex): Content[] {
  const { label, kind, wave, place, needs, neededBy } = vertex;
  const isolate = (): void => viewer.enter(vertexScope(viewer.graph, vertex), viewer.selection);
  return [
    element("h2", "", breakable(label)),
    element("p", "remark", [nounOf(kind), `wave ${wave}`, place].filter(Boolean).join(" · ")),
    vertex.opaque
      ? element("p", "remark", "The files of this module are not available, so the edges inside it are unknown.")
      : "",
    button("action", isolate, "Draw only its neighbours"),
    edgeSection(viewer, needs, "needs"),
    edgeSection(viewer, neededBy, "neededBy"),
  ];
}

function edgeCard(viewer: Viewer, { from, to, reasons, cycle }: Edge): HTMLElement {
  const left = reasons.length - REASONS_SHOWN;
  return element(
    "div",
    "card",
    vertexLink(viewer, from),
    element("div", cycle ? "verb cycle" : "verb", cycle ? "needs, in a cycle," : "needs"),
    vertexLink(viewer, to),
    ...reasons.slice(0, REASONS_SHOWN).map(reasonCard),
    left > 0 ? element("p", "remark", `and ${count(left, "more reason")}`) : "",
  );
}

function reasonCard({ kind, function: called, note, place = "", excerpt }: ReasonData): HTMLElement {
  const heading = element("div", "origin", element("span", "kind", kind), element("span", "place", place));
  const card = element("div", called === undefined ? "reason" : "reason call", heading);
  if (excerpt !== undefined) card.append(element("code", "", excerpt[0], element("mark", "", excerpt[1]), excerpt[2]));
  if (note !== undefined) card.append(element("p", "remark", note));
  return card;
}

import { actionSign, styleOf } from "./actions";
import type { Arrow } from "./arrows";
import { breakable, button, element, named, type Content } from "./dom";
import { isFolded, shortestPath } from "./folding";
import type { Edge, Vertex } from "./graph";
import { byInterest, needSection, section, vertexSection } from "./lists";
import { overview } from "./overview";
import { pathCard, placeOf } from "./reasons";
import { isFalseRing } from "./shapes";
import type { Viewer } from "./state";
import { nounOf } from "./words";

const LINE_STYLES = new Map([
  ["+", "adds"],
  ["-", "removes"],
  ["~", "alters"],
]);

/** What the panel says of the selection. */
export function details(viewer: Viewer): Content[] {
  const { selection } = viewer;
  switch (selection.kind) {
    case "none":
      return overview(viewer);
    case "missing":
      return [element("p", "warning", `${selection.name} is not in this graph.`), ...overview(viewer)];
    case "vertex":
      return vertexDetails(viewer, selection.vertex);
    case "need": {
      const path = shortestPath(selection.from.needs, (vertex) => vertex === selection.to, isFolded);
      const missing = element(
        "p",
        "warning",
        `${selection.from.label} has no edge to ${selection.to.label} in this graph.`,
      );
      return [element("h2", "", "Why it waits"), path.length === 0 ? missing : pathCard(viewer, path)];
    }
    case "arrow":
      return arrowDetails(viewer, selection.arrow);
    case "group":
      return [
        element("h2", "", breakable(selection.box.title)),
        vertexSection(viewer, "Nodes", selection.box.vertices),
      ];
    case "wave": {
      const vertices = viewer.graph.vertices.filter(({ wave }) => wave === selection.wave).sort(byInterest);
      const remark =
        vertices.length > 0
          ? "Each waits only for earlier waves, unless it is on a cycle."
          : "Its steps only hand on the values of variables, or were left out of this graph.";
      return [
        element("h2", "", `Wave ${selection.wave}`),
        element("p", "remark", remark),
        vertexSection(viewer, "Nodes", vertices),
      ];
    }
    case "search":
      return [element("h2", "", "Search"), vertexSection(viewer, "Matches", selection.matches)];
  }
}

function vertexDetails(viewer: Viewer, vertex: Vertex): Content[] {
  const { label, kind, wave } = vertex;
  const isolate = (): void => viewer.enter({ kind: "neighbours", vertex }, viewer.selection);
  return [
    element("h2", "", breakable(label)),
    element("p", "remark", [nounOf(kind), wave > 0 && `wave ${wave}`, placeOf(vertex)].filter(Boolean).join(" · ")),
    vertex.opaque
      ? element("p", "remark", "The files of this module are not available, so the edges inside it are unknown.")
      : "",
    ...changeDetails(vertex),
    viewer.place.kind === "neighbours" ? "" : button("action", isolate, "Draw only its neighbours"),
    needSection(viewer, vertex, "needs"),
    needSection(viewer, vertex, "neededBy"),
  ];
}

function changeDetails({ action, remarks, values }: Vertex): Content[] {
  if (action === "") return [];
  return [
    element("p", `verdict ${styleOf(action)}`, actionSign(action), action),
    ...remarks.split("\n").map((remark) => remark && element("p", "remark", remark)),
    values && named("Values", element("pre", "values", ...values.split("\n").map(valueLine))),
  ];
}

/** What the provider will fill in is set back, and what forces a replacement stands out. */
function valueLine(line: string): HTMLElement {
  const weight = line.endsWith("# forces replacement")
    ? "forcing"
    : line.endsWith("(known after apply)")
      ? "computed"
      : "";
  return element("span", `${LINE_STYLES.get(line.charAt(0)) ?? ""} ${weight}`, `${line.slice(1)}\n`);
}

function arrowDetails(viewer: Viewer, arrow: Arrow): Content[] {
  const order = ({ cycle, functions }: Edge): number => (cycle ? 0 : functions.length > 0 ? 1 : 2);
  const edges = arrow.edges.toSorted((a, b) => order(a) - order(b));
  const ring = `Arrows also lead from ${arrow.to.title} to ${arrow.from.title}. That is no cycle, since they start and end at different things inside the boxes.`;
  return [
    element("h2", "", "Why it waits"),
    isFalseRing(arrow) ? element("p", "remark", ring) : "",
    section("Needs", edges, (edge) => [pathCard(viewer, arrow.pathFrom(edge))]),
  ];
}

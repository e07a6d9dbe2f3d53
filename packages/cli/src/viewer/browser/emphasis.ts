import type { Arrow } from "./arrows";
import type { Box } from "./box";
import { reach, type Vertex } from "./graph";
import type { Selection } from "./state";

export type Tone = "plain" | "faint" | "chosen" | "needed" | "needing" | "current";

/** How a selection colours the picture. */
export interface Emphasis {
  box(box: Box): Tone;
  arrow(arrow: Arrow): Tone;
  /** The arrow is drawn even if it is hidden. */
  insists?(arrow: Arrow): boolean;
}

export function emphasisOf(selection: Selection): Emphasis {
  switch (selection.kind) {
    case "none":
      return { box: () => "plain", arrow: () => "plain" };
    case "vertex":
      return aroundVertex(selection.vertex);
    case "edges": {
      const edges = new Set(selection.edges);
      const ends = new Set(selection.edges.flatMap(({ from, to }) => [from, to]));
      const insists = (arrow: Arrow): boolean => arrow.edges.some((edge) => edges.has(edge));
      return {
        box: (box) => (holds(box, ends) ? "plain" : "faint"),
        arrow: (arrow) => (insists(arrow) ? "chosen" : "faint"),
        insists,
      };
    }
    case "wave": {
      const toneOf = (vertices: readonly Vertex[]): Tone => {
        if (vertices.some(({ wave }) => wave === selection.wave)) return "current";
        return vertices.some(({ wave }) => wave < selection.wave) ? "plain" : "faint";
      };
      return { box: ({ vertices }) => toneOf(vertices), arrow: ({ edges }) => toneOf(edges.map(({ from }) => from)) };
    }
    case "search": {
      const matches = new Set(selection.matches);
      return { box: (box) => (holds(box, matches) ? "current" : "faint"), arrow: () => "faint" };
    }
  }
}

function aroundVertex(vertex: Vertex): Emphasis {
  const [below, above] = [reach([vertex], "needs").add(vertex), reach([vertex], "neededBy").add(vertex)];
  return {
    box(box) {
      if (box.vertices.includes(vertex)) return "chosen";
      return holds(box, below) ? "needed" : holds(box, above) ? "needing" : "faint";
    },
    arrow({ edges }) {
      if (edges.some(({ from }) => below.has(from))) return "needed";
      return edges.some(({ to }) => above.has(to)) ? "needing" : "faint";
    },
    insists: ({ edges }) =>
      edges.some(({ from, to }) => (from === vertex && !to.bookkeeping) || (to === vertex && !from.bookkeeping)),
  };
}

function holds({ vertices }: Box, some: ReadonlySet<Vertex>): boolean {
  return vertices.some((vertex) => some.has(vertex));
}

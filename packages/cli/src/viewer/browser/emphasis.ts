import type { Arrow } from "./arrows";
import { reach, type Vertex } from "./graph";
import { kindOf } from "./names";
import type { Viewer } from "./state";

export type Tone = "plain" | "faint" | "chosen" | "needed" | "needing" | "current" | "partly";

/** How a selection colours the picture. */
export interface Emphasis {
  /** The tone of a box, or of one name on a card. */
  tone(vertices: readonly Vertex[]): Tone;
  /** A few words to hang on a box. */
  tag?(vertices: readonly Vertex[]): string;
  arrow(arrow: Arrow): Tone;
  /** The arrow is drawn even if it is hidden. */
  insists?(arrow: Arrow): boolean;
}

export function emphasisOf({ selection, place, scope }: Viewer): Emphasis {
  switch (selection.kind) {
    case "none":
    case "missing": {
      const steps = new Map(place.kind === "cycle" ? place.cycle.steps.map(({ from }, at) => [from, at + 1]) : []);
      const tag = ([first, second]: readonly Vertex[]): string => String((first && !second && steps.get(first)) || "");
      return { tone: () => "plain", arrow: () => "plain", tag };
    }
    case "vertex":
      return aroundVertex(selection.vertex);
    case "need": {
      const { from, to } = selection;
      return between([from, to], (arrow) => arrow.from.vertices.includes(from) && arrow.to.vertices.includes(to));
    }
    case "arrow": {
      const { edges, to } = selection.arrow;
      return between([...edges.map(({ from }) => from), ...to.vertices], (arrow) => arrow === selection.arrow);
    }
    case "group":
      return between(selection.box.vertices, ({ from, to }) => from === selection.box || to === selection.box);
    case "wave":
      return duringWave(selection.wave, scope.folds);
    case "search": {
      const matches = new Set(selection.matches);
      return { tone: (vertices) => (holds(vertices, matches) ? "current" : "faint"), arrow: () => "faint" };
    }
  }
}

function between(ends: readonly Vertex[], insists: (arrow: Arrow) => boolean): Emphasis {
  const lit = new Set(ends);
  return {
    tone: (vertices) => (holds(vertices, lit) ? "plain" : "faint"),
    arrow: (arrow) => (insists(arrow) ? "chosen" : "faint"),
    insists,
  };
}

function aroundVertex(vertex: Vertex): Emphasis {
  const [below, above] = [reach([vertex], "needs").add(vertex), reach([vertex], "neededBy").add(vertex)];
  const tone = (arrow: Arrow): Tone => {
    if (arrow.edges.some(({ from }) => below.has(from)) && holds(arrow.to.vertices, below)) return "needed";
    return arrow.edges.some(({ to }) => above.has(to)) && holds(arrow.to.vertices, above) ? "needing" : "faint";
  };
  return {
    tone(vertices) {
      if (vertices.includes(vertex)) return "chosen";
      return holds(vertices, below) ? "needed" : holds(vertices, above) ? "needing" : "faint";
    },
    arrow: tone,
    insists: (arrow) =>
      tone(arrow) !== "faint" &&
      [arrow.from, arrow.to].every(({ kind }) => kind !== "order") &&
      [arrow.from, arrow.to].some(({ vertices }) => vertices.includes(vertex)),
  };
}

/** A fold counts only what a picture like this one would draw inside it, and says how much of that runs. */
function duringWave(wave: number, folds: boolean): Emphasis {
  const counted = (vertices: readonly Vertex[]): readonly Vertex[] =>
    vertices.length === 1
      ? vertices
      : vertices.filter((vertex) => (folds ? vertex.isMain : kindOf(vertex) !== "order"));
  const running = (vertices: readonly Vertex[]): number => counted(vertices).filter((one) => one.wave === wave).length;
  const tone = (vertices: readonly Vertex[]): Tone => {
    if (running(vertices) > 0) return running(vertices) === counted(vertices).length ? "current" : "partly";
    return counted(vertices).some((vertex) => vertex.wave < wave) ? "plain" : "faint";
  };
  return {
    tone,
    tag: (vertices) => (tone(vertices) === "partly" ? `${running(vertices)} of ${counted(vertices).length}` : ""),
    arrow({ edges, from }) {
      const starts = tone(from.vertices) === "faint" ? [] : edges.map((edge) => edge.from);
      return starts.some((one) => one.wave === wave)
        ? "current"
        : starts.some((one) => one.wave < wave)
          ? "plain"
          : "faint";
    },
  };
}

function holds(vertices: readonly Vertex[], some: ReadonlySet<Vertex>): boolean {
  return vertices.some((vertex) => some.has(vertex));
}

import type { Arrow } from "./arrows";
import type { Box } from "./box";
import type { Graph, Vertex } from "./graph";
import type { Place } from "./place";
import type { Scope } from "./scope";

export type Selection =
  | { readonly kind: "none" }
  | { readonly kind: "vertex"; readonly vertex: Vertex }
  | { readonly kind: "need"; readonly from: Vertex; readonly to: Vertex }
  | { readonly kind: "arrow"; readonly arrow: Arrow }
  /** A group that has no picture of its own, as one in the margin. */
  | { readonly kind: "group"; readonly box: Box }
  | { readonly kind: "wave"; readonly wave: number }
  | { readonly kind: "search"; readonly query: string; readonly matches: readonly Vertex[] }
  /** The address names something that this graph does not have. */
  | { readonly kind: "missing"; readonly name: string };

export const NOTHING: Selection = { kind: "none" };

/** What the parts of the page may read and ask for. */
export interface Viewer {
  readonly graph: Graph;
  readonly place: Place;
  readonly scope: Scope;
  readonly arrows: readonly Arrow[];
  readonly selection: Selection;
  select(selection: Selection): void;
  enter(place: Place, selection?: Selection): void;
  /** Selects a vertex, and goes to it if its name is not in the picture. */
  reveal(vertex: Vertex): void;
  /** Opens a module, a group, or a card that has more names than it shows. */
  open(box: Box): void;
}

import type { Box } from "./box";
import type { Edge, Graph, Vertex } from "./graph";
import type { Scope } from "./scope";

export type Selection =
  | { readonly kind: "none" }
  | { readonly kind: "vertex"; readonly vertex: Vertex }
  | { readonly kind: "edges"; readonly edges: readonly Edge[] }
  | { readonly kind: "wave"; readonly wave: number }
  | { readonly kind: "search"; readonly matches: readonly Vertex[] };

export const NOTHING: Selection = { kind: "none" };

/** What the parts of the page may read and ask for. */
export interface Viewer {
  readonly graph: Graph;
  readonly scope: Scope;
  readonly selection: Selection;
  select(selection: Selection): void;
  enter(scope: Scope, selection?: Selection): void;
  /** Selects a vertex, and goes to it if it is folded away. */
  reveal(vertex: Vertex): void;
  /** Opens a module or a group, and selects a vertex. */
  activate(box: Box): void;
}

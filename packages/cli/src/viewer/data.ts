/** What a page holds of its graph. Only the page's own script reads it, so it is no stored format. */
export interface ViewerData {
  readonly vertices: readonly VertexData[];
  readonly edges: readonly EdgeData[];
  readonly reasons: readonly ReasonData[];
  /** The addresses of the modules whose files are not available. */
  readonly opaqueModules: readonly string[];
  /** Warnings and gaps, one line each. */
  readonly notices: readonly string[];
  /** Draw the edges that a longer path implies from the start. */
  readonly allEdges: boolean;
}

export interface VertexData {
  readonly label: string;
  /** Shorter than the label, and without the module. */
  readonly name: string;
  readonly kind: string;
  /** The module whose box holds it. For the start and the end of a module, that is the module itself. */
  readonly module: string;
  readonly wave: number;
  readonly bookkeeping: boolean;
  readonly place?: string | undefined;
}

/** `from` waits for `to`. The numbers are places in `vertices` and `reasons`. */
export type EdgeData = readonly [from: number, to: number, reasons: readonly number[], cycle?: true];

export interface ReasonData {
  readonly kind: string;
  readonly function?: string | undefined;
  readonly note?: string | undefined;
  readonly place?: string | undefined;
  readonly excerpt?: Excerpt | undefined;
}

/** One line of source, cut around the part that causes an edge. */
export type Excerpt = readonly [before: string, marked: string, after: string];

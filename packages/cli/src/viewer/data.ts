import type { Table } from "./table";

/** What a page holds of its graph. Only the page's own script reads it, so it is no stored format. */
export interface ViewerData {
  /** The name of the configuration or the repository. */
  readonly title: string;
  readonly subject: Subject;
  /** Each comes after all that it needs, unless they share a cycle. */
  readonly vertices: Table<VertexRow>;
  readonly edges: Table<EdgeRow>;
  readonly reasons: Table<ReasonRow>;
  /** The addresses of the modules whose files are not available. */
  readonly opaqueModules: readonly string[];
  /** Warnings and gaps, one line each. */
  readonly notices: readonly string[];
  /** Draw the edges that a longer path implies from the start. */
  readonly allEdges: boolean;
}

/** What a page is about. In an apply and in a diff, only the vertices that have an action are drawn at first. */
export type Subject = "configuration" | "apply" | "diff" | "roots";

/** What an apply does to an instance, or how a block differs between two revisions. */
export type Action =
  | ("create" | "update" | "destroy" | "forget" | "read" | "open" | "undecided")
  | ("added" | "changed" | "replaced" | "removed" | "forgotten" | "moved" | "may-change");

/** A line of a file. The file is empty where there is none. */
export interface SourceLine {
  readonly file: string;
  readonly line: number;
}

export interface VertexRow extends SourceLine {
  /** No two vertices have the same. */
  readonly label: string;
  /** For a provider, its name in the configuration, such as `provider.aws`. */
  readonly alias: string;
  readonly kind: string;
  /** The module whose box holds it. For the start and the end of a module, that is the module itself. */
  readonly module: string;
  /** In an apply only actions are counted, and every other vertex has 0. */
  readonly wave: number;
  readonly bookkeeping: 0 | 1;
  readonly action: Action | "";
  /** Why it changes, a line for each remark. */
  readonly remarks: string;
  /** Its old and new values, as a plan lists them. Each line is led by its sign, or by a space. */
  readonly values: string;
}

/** `from` waits for `to`. An edge has one row for each of its reasons, and its rows are adjacent. */
export interface EdgeRow {
  readonly from: number;
  readonly to: number;
  /** -1 for an edge that has no reason. */
  readonly reason: number;
  /** `loop` is on the loop that the diagnostic reports, and `overlap` joins other members of the same cycle. */
  readonly cycle: "" | "loop" | "overlap";
}

export interface ReasonRow extends SourceLine, Excerpt {
  readonly kind: string;
  readonly function: string;
  readonly note: string;
}

/** One line of source, and the part of it that causes an edge. */
export interface Excerpt {
  readonly text: string;
  readonly start: number;
  readonly length: number;
}

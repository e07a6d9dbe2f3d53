import type { GraphListing } from "@tfwalk/library/index";
import type { Line } from "../../../io/line";
import type { Action, Subject } from "../../../viewer/data";

/** What a command tells the page besides its graph. */
export interface PageInput {
  /** The folder of the configuration or the repository. The page holds only its last name. */
  readonly directory: string;
  readonly subject: Subject;
  /** By the id of each vertex that changes. */
  readonly changes?: ReadonlyMap<string, VertexChange> | undefined;
  /** By id, the waves to show in place of the graph's own. A vertex that is not listed is in none. */
  readonly waves?: ReadonlyMap<string, number> | undefined;
}

export interface VertexChange {
  readonly action: Action;
  readonly remarks: readonly string[];
  /** Old and new values, with every secret already hidden. */
  readonly values: Iterable<Line>;
}

export type ListedVertex = GraphListing["nodes"][number];

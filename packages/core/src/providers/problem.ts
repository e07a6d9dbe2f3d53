import type { ValuePath } from "../schemas/parts";

/** A diagnostic with no place yet. Whoever called the provider knows the block, and places it. */
export interface ProviderProblem {
  readonly severity: "error" | "warning";
  /** Needed where the summary is not tfwalk's own fixed text. */
  readonly code?: string | undefined;
  readonly summary: string;
  readonly detail: string;
  /** The argument of the block to point at. */
  readonly attribute?: string | undefined;
  /** The whole path to what it is about, which starts with `attribute`. */
  readonly path?: ValuePath | undefined;
  /** The detail repeats nothing that the provider was given, so it is safe to show beside a secret. */
  readonly quotesNothing?: true | undefined;
  /** tfwalk's own failure, such as a limit or a crashed plugin, which `try` must not catch. */
  readonly uncatchable?: true | undefined;
}

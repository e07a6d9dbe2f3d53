import type { Range } from "@tfwalk/hcl/diagnostics/range";

/** One way in which a change enters a configuration. */
export interface Cause {
  /**
   * `added`, `changed` or `removed` for a block that was compared, and `declared` for one in a file that was only named.
   * `read` or `may-read` for a file that a block uses. `unclaimed` and `unknown` reach a whole module.
   * `upstream` or `may-read-upstream` for an output of another root module.
   */
  readonly kind: string;
  /** The changed file, where there is one to blame. */
  readonly file?: string | undefined;
  /** A sentence for people. */
  readonly detail: string;
  /** For `removed`, it is in the earlier version of the file. */
  readonly range?: Range | undefined;
}

export type Target =
  /** The vertices with this address. That of a module takes in all that it holds, and the root's is empty. */
  | { readonly kind: "address"; readonly address: string }
  /** Every configuration of one provider, or of all. */
  | { readonly kind: "providers"; readonly source?: string | undefined };

/** A cause, with the places in the graph where it starts. */
export interface Origin {
  readonly cause: Cause;
  readonly targets: readonly Target[];
  /** What changed is used by a provider or a command, or is in a state, so no evaluation shows it. */
  readonly isUnseen?: boolean;
  /** It is a value in a file that may be given with `-var-file`, whatever the file's name. */
  readonly isAssignment?: boolean;
  /** The deployment whose outputs change. */
  readonly upstream?: string;
}

export function addressTarget(address: string): Target {
  return { kind: "address", address };
}

/** For when nothing can be ruled out. */
export function unknownOrigin(detail: string, range?: Range): Origin {
  return { cause: { kind: "unknown", detail, range }, targets: [addressTarget("")] };
}

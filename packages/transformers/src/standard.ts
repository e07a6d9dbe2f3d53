import type { Draft } from "@tfwalk/core/graph/draft";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";

/** A transformer that tfwalk brings. It sees the whole draft, where one from outside sees only the public part. */
export interface StandardTransformer {
  /** The name of its class, as text, because a bundler may rename the class. */
  readonly name: string;
  transform(draft: Draft): readonly Diagnostic[];
}

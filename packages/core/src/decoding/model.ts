import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Attribute, Block, Expression } from "@tfwalk/hcl/syntax/ast";

/** What is accepted and not evaluated, but its references count. */
export type Foreign = readonly (Attribute | Block)[];

export interface Condition {
  readonly condition: Expression;
  readonly errorMessage: Expression;
  readonly range: Range;
}

import type { FileInput } from "@tfwalk/core/state/file-input";
import type { WalkOptions } from "@tfwalk/core/walk/options";
import type { SchemaOptions } from "@tfwalk/providers/suppliers";
import type { BuildOptions } from "@tfwalk/transformers/build";

export interface PlanOptions extends BuildOptions, WalkOptions, SchemaOptions {
  /** A version 4 state, which may be encrypted. It is only read. */
  readonly state?: FileInput | undefined;
  /** With false, the order is that of a plan that skips its refresh, which keeps new dependencies out of the state. */
  readonly refresh?: boolean | undefined;
  /** The output of `tofu show -json PLAN`. Its actions are taken as they are, and nothing is evaluated. */
  readonly planFile?: FileInput | undefined;
}

import type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Value } from "@tfwalk/hcl/values/value";
import type { InstanceAddress } from "../addresses/instance";

export interface GivenValue {
  /** It may be unknown or marked. */
  readonly value: Value;
  readonly range: Range | undefined;
}

/** What a tool around the root module, such as Terragrunt, settles for it. Inputs are listed from the weakest up. */
export interface Preset {
  /** They lose to `TF_VAR_*`. A name that no variable has is ignored. */
  readonly weakValues?: ReadonlyMap<string, GivenValue> | undefined;
  /** `NAME=VALUE`, which wins over the automatic variable files. */
  readonly assignments?: readonly string[] | undefined;
  /** The absolute paths of variable files. */
  readonly files?: readonly string[] | undefined;
  /** They lose only to the caller's own inputs. A name that no variable has is an error. */
  readonly values?: ReadonlyMap<string, GivenValue> | undefined;
  /** The absolute path of the mock file for a plan that names none. */
  readonly mockFile?: string | undefined;
  /** Values for data sources, where no mock file has any. */
  readonly overrides?:
    readonly { readonly target: InstanceAddress; readonly values: ReadonlyMap<string, Value> }[] | undefined;
  readonly diagnostics?: readonly Diagnostic[] | undefined;
  readonly gaps?: readonly Gap[] | undefined;
}

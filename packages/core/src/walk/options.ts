import type { FileInput } from "./backdrop";
import type { Hooks } from "./hooks";
import type { InputOptions } from "./root-inputs";

export interface WalkOptions extends InputOptions {
  /** A version 4 state. It is only read. */
  readonly state?: FileInput | undefined;
  /** `override_data`, `override_resource` and `override_module` blocks. */
  readonly mock?: FileInput | undefined;
  /** The most nodes, and the most provider calls, in flight at once. The default is 10. */
  readonly parallelism?: number | undefined;
  /** Report the arguments of each resource instance. A provider may consider some of them sensitive. */
  readonly showValues?: boolean | undefined;
  readonly showSensitive?: boolean | undefined;
  readonly hooks?: Hooks | undefined;
  readonly signal?: AbortSignal | undefined;
}

import type { Hooks } from "../evaluation/hooks";
import type { FileInput } from "../state/file-input";
import type { InputOptions } from "./root-inputs";

export interface WalkOptions extends InputOptions {
  /** `override_data`, `override_resource` and `override_module` blocks. */
  readonly mock?: FileInput | undefined;
  /** Addresses of resource instances to replace, though nothing else asks for it. */
  readonly replace?: readonly string[] | undefined;
  /** Plan to destroy every object in the state. */
  readonly destroy?: boolean | undefined;
  /** The most nodes, and the most provider calls, in flight at once. The default is 10. */
  readonly parallelism?: number | undefined;
  /** Report the values of resources and providers. With no schema, tfwalk cannot tell which of them are sensitive. */
  readonly showValues?: boolean | undefined;
  readonly showSensitive?: boolean | undefined;
  readonly hooks?: Hooks | undefined;
  readonly signal?: AbortSignal | undefined;
}

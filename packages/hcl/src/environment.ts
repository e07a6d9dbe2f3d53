import type { Diagnostic, Gap } from "./diagnostics/diagnostic";
import type { FileSystem } from "./file-system";
import type { LanguageLimits } from "./limits";

/** What is the same for every expression of one run. */
export interface Environment {
  readonly files: FileSystem;
  /** The absolute folder that relative paths start from. */
  readonly directory: string;
  readonly homeDirectory: string | undefined;
  readonly limits: LanguageLimits;
  reportGap(gap: Gap): void;
  /** Takes a warning about an expression that has a value. */
  readonly warn?: ((warning: Diagnostic) => void) | undefined;
}

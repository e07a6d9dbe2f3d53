import type { OptionName } from "./options";

/** What the parser, the help and the completion scripts know of a command. */
export interface CommandSyntax {
  /** One word, or two for a subcommand: `provider install`. */
  readonly name: string;
  readonly summary: string;
  /** The names of the arguments that must be given, in order. */
  readonly operands?: readonly string[];
  /** The words that the first operand may be. */
  readonly choices?: readonly string[];
  /** It takes `DIR` after its operands. */
  readonly takesDirectory?: boolean;
  /** Its own options. */
  readonly options?: readonly OptionName[];
  /** What its `--format` may be. The first is the default. */
  readonly formats?: readonly string[];
  /** It takes the shared options. One that only `looks` at the configuration ignores those for evaluating it. */
  readonly shared?: "looks" | "evaluates";
  readonly examples?: readonly string[];
}

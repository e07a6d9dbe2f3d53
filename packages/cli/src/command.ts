import type { Flags } from "./arguments/flags";
import type { OptionName } from "./arguments/options";
import type { Host } from "./io/host";
import type { Output } from "./io/output";
import type { Timings } from "./session/timings";

/** What the parser, the help and the completion scripts know of a command. `commands/catalog.ts` lists them all. */
export interface CommandDeclaration {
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
  /** It takes the shared options. One that only `looks` at the configuration ignores those for evaluating it. */
  readonly shared?: "looks" | "evaluates";
  readonly examples?: readonly string[];
  /** Imports the command's code, so that a run pays for only one command. */
  load(): Promise<{ readonly run: Command }>;
}

export interface Invocation {
  readonly flags: Flags;
  readonly operands: readonly string[];
  readonly directory: string;
  readonly host: Host;
  readonly stdout: Output;
  readonly stderr: Output;
  readonly timings: Timings;
}

/** Gives the exit status: 1 after an error diagnostic. For wrong usage it throws a `UsageError`. */
export type Command = (invocation: Invocation) => Promise<0 | 1>;

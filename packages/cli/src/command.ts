import type { Flags } from "./arguments/flags";
import type { CommandSyntax } from "./arguments/syntax";
import type { Host } from "./io/host";
import type { Output } from "./io/output";
import type { Timings } from "./io/timings";

/** `commands/catalog.ts` lists them all. */
export interface CommandDeclaration extends CommandSyntax {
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
  /** Every command that there is. */
  readonly commands: readonly CommandSyntax[];
}

/** Gives the exit status: 1 after an error diagnostic, and 2 only where an option asks for it. For wrong usage it throws a `UsageError`. */
export type Command = (invocation: Invocation) => Promise<0 | 1 | 2>;

import { checkOperands, checkOptions, splitArguments, type Arguments } from "./arguments/parse";
import { UsageError } from "./arguments/usage-error";
import type { CommandDeclaration } from "./command";
import { commands } from "./commands/catalog";
import type { Host } from "./io/host";
import type { Line } from "./io/line";
import { Output, OutputError } from "./io/output";
import { Timings } from "./io/timings";

/** Runs one command line and gives its exit status. It never rejects. */
export async function run(argv: readonly string[], host: Host, onCommand?: (name: string) => void): Promise<number> {
  let command: CommandDeclaration | undefined;
  try {
    const parsed = splitArguments(argv, commands);
    command = parsed.command;
    if (command !== undefined) onCommand?.(command.name);
    return await dispatch(parsed, host);
  } catch (failure) {
    // If stderr fails too, only the exit status is left to tell of it.
    await new Output(host, "stderr", false).print(explain(failure, command, host)).catch(() => undefined);
    return failure instanceof UsageError ? 2 : 1;
  }
}

async function dispatch(parsed: Arguments<CommandDeclaration>, host: Host): Promise<number> {
  const { command, words } = parsed;
  const flags = checkOptions(parsed, commands);
  const stdout = new Output(host, "stdout", !flags.has("no-color"));
  const stderr = new Output(host, "stderr", !flags.has("no-color"));

  if (flags.has("version") || flags.has("help") || command === undefined) {
    const { helpLines, versionLine } = await import("./render/help");
    const wasAsked = flags.has("version") || flags.has("help");
    await (wasAsked ? stdout : stderr).print(flags.has("version") ? [versionLine] : helpLines(command, commands));
    return wasAsked ? 0 : 2;
  }

  const operands = checkOperands(command, words);
  changeDirectory(host, flags.value("chdir"));
  const timings = new Timings();
  const { run: runCommand } = await command.load();
  timings.lap("start");
  const status = await runCommand({ ...operands, flags, host, stdout, stderr, timings, commands });
  timings.lap("print");
  if (flags.has("timings")) await stderr.print(timings.lines());
  return status;
}

function changeDirectory(host: Host, directory: string | undefined): void {
  if (directory === undefined) return;
  try {
    host.chdir(directory);
  } catch {
    throw new UsageError(`--chdir needs a folder that can be entered, and "${directory}" is not one.`);
  }
}

function explain(failure: unknown, command: CommandDeclaration | undefined, { env }: Host): Line[] {
  if (failure instanceof UsageError) {
    return [`tfwalk: ${failure.message}`, `See "tfwalk ${command === undefined ? "" : `${command.name} `}--help".`];
  }
  if (failure instanceof OutputError) return [`tfwalk: ${failure.message}`];
  if ((failure as NodeJS.ErrnoException | undefined)?.syscall === "uv_cwd")
    return ["tfwalk: The working directory no longer exists. Change to another folder."];
  if (failure instanceof Error && (env.TFWALK_DEBUG ?? "") !== "")
    return (failure.stack ?? failure.message).split("\n");
  return [
    `tfwalk: internal error: ${String(failure).split("\n", 1).join("")}`,
    "This is a bug in tfwalk. Please report it, with what TFWALK_DEBUG=1 prints.",
  ];
}

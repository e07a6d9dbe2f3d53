import { parseArgs } from "node:util";
import { Flags, type Flag } from "./flags";
import { acceptedOptions, isOptionName, optionOf, options } from "./options";
import type { CommandSyntax } from "./syntax";
import { checkChoice, suggestion, UsageError } from "./usage-error";

interface TypedOption {
  readonly name: string;
  readonly rawName: string;
  readonly value: string | undefined;
  readonly inlineValue: boolean | undefined;
}

export interface Arguments<Command extends CommandSyntax = CommandSyntax> {
  /** Absent where no command is named. */
  readonly command: Command | undefined;
  /** The words after the command's name. */
  readonly words: readonly string[];
  readonly options: readonly TypedOption[];
}

const SYNONYMS = new Map([
  ["--input=false", "--no-input"],
  ["--input=true", "--no-input=false"],
  ["--refresh=false", "--no-refresh"],
  ["--refresh=true", "--no-refresh=false"],
]);

const optionTypes = Object.fromEntries(
  Object.entries(options).map(([name, { value, short }]) => [
    name,
    { type: value === undefined ? ("boolean" as const) : ("string" as const), ...(short && { short }) },
  ]),
);

/** Finds the command, wherever it stands among the options. Nothing else is checked yet. */
export function splitArguments<Command extends CommandSyntax>(
  argv: readonly string[],
  commands: readonly Command[],
): Arguments<Command> {
  // Not strict, so that the messages are ours and can suggest something.
  const { tokens } = parseArgs({ args: respell(argv), options: optionTypes, strict: false, tokens: true });
  const [typed, positionals]: [TypedOption[], string[]] = [[], []];
  for (const token of tokens) {
    const last = typed.at(-1);
    if (token.kind === "option") typed.push(token);
    else if (token.kind !== "positional") continue;
    else if (last === undefined || !takesMany(last) || positionals.length === 0) positionals.push(token.value);
    else typed.push({ ...last, value: token.value, inlineValue: true });
  }
  const [first, ...rest] = positionals;
  if (first !== "help" && first !== "version") return { ...findCommand(positionals, typed, commands), options: typed };
  typed.push({ name: first, rawName: first, value: undefined, inlineValue: undefined });
  return { ...findCommand(rest, typed, commands), options: typed };
}

function takesMany({ name }: TypedOption): boolean {
  return isOptionName(name) && options[name].takesMany === true;
}

/** Turns OpenTofu's spellings into ours, leaving the values of options alone. */
function respell(argv: readonly string[]): string[] {
  let isValue = false;
  let hasEnded = false;
  return argv.map((typed) => {
    hasEnded ||= !isValue && typed === "--";
    const isOption = !isValue && !hasEnded;
    const argument = isOption ? respellOption(typed) : typed;
    isValue = isOption && awaitsValue(argument);
    return argument;
  });
}

function respellOption(typed: string): string {
  const argument = typed.replace(/^-(?=[a-z][a-z-]+(=|$))/, "--").replace(/^-e=/, "--expression=");
  return SYNONYMS.get(argument) ?? argument;
}

function awaitsValue(argument: string): boolean {
  return Object.entries(options).some(
    ([name, { value, short = `-${name}` }]) => value !== undefined && [`--${name}`, `-${short}`].includes(argument),
  );
}

function findCommand<Command extends CommandSyntax>(
  words: readonly string[],
  typed: readonly TypedOption[],
  commands: readonly Command[],
): Omit<Arguments<Command>, "options"> {
  const [first, second] = words;
  if (first === undefined) return { command: undefined, words };
  const command = commands.find(({ name }) => name === first || name === `${first} ${second ?? ""}`);
  if (command !== undefined) return { command, words: words.slice(command.name.split(" ").length) };

  const names = commands.map(({ name }) => name);
  const family = names.filter((name) => name.startsWith(`${first} `));
  if (family.length > 0 && typed.some(({ name }) => name === "help")) return { command: undefined, words: [] };
  if (family.length > 0) throw new UsageError(`Choose one of these commands: ${family.join(", ")}.`);
  const advice = first === "console" ? " Did you mean eval?" : suggestion(first, names);
  throw new UsageError(`There is no command "${first}".${advice}`);
}

export function checkOptions({ command, options: typed }: Arguments, commands: readonly CommandSyntax[]): Flags {
  const accepted = acceptedOptions(command);
  const flags = typed.flatMap((option): Flag[] => {
    const { name } = option;
    if (!isOptionName(name) || !accepted.includes(name)) throw unknownOption(option, command, commands);
    const { value: placeholder, choices } = optionOf(name, command);
    if (placeholder === undefined) return isSwitchedOn(option) ? [{ name, value: "" }] : [];
    const { value } = option;
    if (value === undefined || value === "" || (option.inlineValue !== true && /^--[a-z]/.test(value))) {
      throw new UsageError(`${option.rawName} needs a value: ${option.rawName} ${placeholder}.`);
    }
    if (choices !== undefined) checkChoice(option.rawName, value, choices);
    return [{ name, value }];
  });
  return new Flags(flags);
}

function isSwitchedOn({ rawName, value = "true" }: TypedOption): boolean {
  if (value !== "true" && value !== "false") throw new UsageError(`${rawName} takes no value.`);
  return value === "true";
}

function unknownOption(
  { name, rawName }: TypedOption,
  command: CommandSyntax | undefined,
  commands: readonly CommandSyntax[],
): UsageError {
  const owners = isOptionName(name) ? commands.filter((other) => acceptedOptions(other).includes(name)) : [];
  const advice =
    owners.length > 0
      ? ` It belongs to: ${owners.map((owner) => owner.name).join(", ")}.`
      : suggestion(name, acceptedOptions(command), "--");
  return new UsageError(`There is no option ${rawName}${command ? ` for ${command.name}` : ""}.${advice}`);
}

export function checkOperands(
  { name, operands = [], choices, takesDirectory = false }: CommandSyntax,
  words: readonly string[],
): { operands: readonly string[]; directory: string } {
  if (words.length < operands.length) {
    throw new UsageError(`${name} needs ${operands.slice(words.length).join(" and ")}.`);
  }
  const extra = words[operands.length + Number(takesDirectory)];
  if (extra !== undefined) throw new UsageError(`"${extra}" is one argument too many for ${name}.`);
  if (choices !== undefined) checkChoice(operands.join(" "), words[0] ?? "", choices);
  return { operands: words.slice(0, operands.length), directory: words[operands.length] ?? "." };
}

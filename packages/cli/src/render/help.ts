import { version } from "../../../../package.json";
import { optionGroups, optionOf, type OptionName } from "../arguments/options";
import type { CommandSyntax } from "../arguments/syntax";
import type { Line } from "../io/line";
import { columnWidth, heading, sections } from "./text/layout";

type Row = readonly [term: string, meaning: string];

export const versionLine = `tfwalk ${version}`;

export function helpLines(command: CommandSyntax | undefined, commands: readonly CommandSyntax[]): Iterable<Line> {
  return sections(command === undefined ? overview(commands) : commandHelp(command));
}

function overview(commands: readonly CommandSyntax[]): Line[][] {
  return [
    [heading("Usage", "tfwalk COMMAND [DIR] [OPTIONS]")],
    [
      "Builds and walks the dependency graph of an OpenTofu or Terraform configuration,",
      "with no init, credentials or network.",
    ],
    ...tables([["Commands", commands.map((command) => [synopsis(command), command.summary])]]),
    ...optionTables(undefined),
    [
      'DIR is the root module, and defaults to ".". "tfwalk COMMAND --help" lists the options of a command.',
      "OpenTofu's spellings, such as -var-file=FILE, work too.",
      "Exit status: 0 if all is well, 1 after an error, 2 for wrong usage.",
    ],
  ];
}

function commandHelp(command: CommandSyntax): Line[][] {
  const { summary, examples = [] } = command;
  return [
    [heading("Usage", `tfwalk ${synopsis(command)} [OPTIONS]`)],
    [`${summary}.`],
    ...optionTables(command),
    examples.length > 0 ? [heading("Examples"), ...examples.map((example) => `  ${example}`)] : [],
  ];
}

function synopsis({ name, operands = [], takesDirectory }: CommandSyntax): string {
  return [name, ...operands, ...(takesDirectory === true ? ["[DIR]"] : [])].join(" ");
}

function optionTables(command: CommandSyntax | undefined): Line[][] {
  return tables(
    optionGroups(command).map(({ title, names }) => [title, names.map((name) => optionRow(name, command))]),
  );
}

function optionRow(name: OptionName, command: CommandSyntax | undefined): Row {
  const { short, value, choices, description } = optionOf(name, command);
  const term = `${short === undefined ? "" : `-${short}, `}--${name}${value === undefined ? "" : ` ${value}`}`;
  return [term, choices === undefined ? description : `${description}: ${choices.join(", ")}`];
}

function tables(groups: readonly (readonly [title: string, rows: readonly Row[]])[]): Line[][] {
  const width = columnWidth(groups.flatMap(([, rows]) => rows.map(([term]) => term)));
  return groups.map(([title, rows]) => [
    heading(title),
    ...rows.map(([term, meaning]) => `  ${term.padEnd(width)}  ${meaning}`),
  ]);
}

import type { OptionDeclaration } from "./option-declaration";
import { fetchOptions, providerOptions } from "./provider-options";
import { deploymentOptions, repositoryOptions, upstreamOptions } from "./repository-options";
import type { CommandSyntax } from "./syntax";

export type { OptionDeclaration };

const loadingOptions = {
  var: { value: "NAME=VALUE", description: "Set a variable; the last --var or --var-file wins" },
  "var-file": { value: "FILE", description: "Set variables from a file" },
  workspace: { value: "NAME", description: "The value of terraform.workspace" },
  ...deploymentOptions,
  ...fetchOptions,
  target: { value: "ADDR", description: "Keep only this resource or module, and what it needs" },
  exclude: { value: "ADDR", description: "Leave out this resource or module, and what needs it" },
  confine: { value: "DIR", description: "Read no file outside DIR, and start no plugin" },
  limit: { value: "NAME=N", description: "Change a limit, as in file-size=64MiB" },
  strict: { description: "Exit 1 if the answer has any gap" },
  timings: { description: "Print where the time went, on stderr" },
} as const satisfies Record<string, OptionDeclaration>;

const evaluatingOptions = {
  "unknown-vars": { description: "Treat unset variables as unknown" },
  "no-input": { description: "Never ask for a variable" },
  state: { value: "FILE", description: "Read a state, never writing to it; - is stdin" },
  mock: { value: "FILE", description: "Take what providers would supply from override blocks" },
  ...upstreamOptions,
  "show-values": { description: "Print the arguments of resources" },
  "show-sensitive": { description: "Print sensitive values" },
  parallelism: { value: "N", description: "Run at most N nodes at once (default 10)" },
  ...providerOptions,
} as const satisfies Record<string, OptionDeclaration>;

const generalOptions = {
  chdir: { value: "DIR", description: "Change the working directory first" },
  "no-color": { description: "Print no colours, as NO_COLOR does" },
  help: { short: "h", description: "Print this help" },
  version: { short: "v", description: "Print the version" },
} as const satisfies Record<string, OptionDeclaration>;

/** Those that a command has only if its declaration names them. */
const commandOptions = {
  json: { description: "Print JSON" },
  full: { description: "Fold nothing: list every step, check, gap and repeated diagnostic" },
  changes: { description: "Print only what changes: leave out the walk order" },
  format: {
    value: "FORMAT",
    choices: ["text", "json", "tofu-json", "dot", "html", "mermaid", "markdown"],
    description: "How to print it",
  },
  type: {
    value: "TYPE",
    choices: ["plan", "apply"],
    description: "The graph of a plan with its state, or of its apply",
  },
  replace: { value: "ADDR", description: "Replace this instance, though nothing else asks for it" },
  destroy: { description: "Plan to destroy everything in the state" },
  "no-refresh": { description: "Order the apply as a plan with -refresh=false would" },
  plan: { value: "FILE", description: "Take the actions from the output of tofu show -json" },
  "all-edges": { description: "Keep the edges that a longer path implies" },
  resources: { description: "Keep only resources, data sources and provider functions" },
  focus: { value: "ADDR", description: "Keep only what ADDR needs and what needs it" },
  depth: { value: "N", description: "With --focus, go at most N edges from it" },
  ...repositoryOptions,
  update: { description: "Write the snapshot" },
  "allow-opaque": { description: "Leave out the inside of remote modules, installed or not" },
  expression: { short: "e", value: "EXPR", description: "Evaluate EXPR and read no input; may be repeated" },
  module: { value: "ADDR", description: "Evaluate inside this module instance" },
} as const satisfies Record<string, OptionDeclaration>;

const everyOption = { ...commandOptions, ...loadingOptions, ...evaluatingOptions, ...generalOptions };

export type OptionName = keyof typeof everyOption;

export const options: Readonly<Record<OptionName, OptionDeclaration>> = everyOption;

export function isOptionName(name: string): name is OptionName {
  return Object.hasOwn(options, name);
}

export interface OptionGroup {
  readonly title: string;
  readonly names: readonly OptionName[];
}

const namesOf = (group: object): OptionName[] => Object.keys(group).filter(isOptionName);

/** The options that have an effect on `command`, or with no command. */
export function optionGroups(command: CommandSyntax | undefined): OptionGroup[] {
  return [
    { title: "Options", names: command?.options ?? [] },
    { title: "Configuration", names: command?.shared === undefined ? [] : namesOf(loadingOptions) },
    { title: "Evaluation", names: command?.shared === "evaluates" ? namesOf(evaluatingOptions) : [] },
    { title: "General", names: namesOf(generalOptions) },
  ].filter(({ names }) => names.length > 0);
}

/** A command that only looks takes the options for evaluating too, so that a script can give all commands one list. */
export function acceptedOptions(command: CommandSyntax | undefined): OptionName[] {
  const ignored = command?.shared === "looks" ? namesOf(evaluatingOptions) : [];
  return [...optionGroups(command).flatMap(({ names }) => names), ...ignored];
}

/** An option as one command takes it. */
export function optionOf(name: OptionName, command: CommandSyntax | undefined): OptionDeclaration {
  return name === "format" && command?.formats !== undefined
    ? { ...options[name], choices: command.formats }
    : options[name];
}

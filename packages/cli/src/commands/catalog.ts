import type { CommandDeclaration } from "../command";
import { providerCommands } from "./provider-catalog";
import { repositoryCommands } from "./repository-catalog";
import { unknownsCommands } from "./unknowns-catalog";

/** Every command, in the order of the help. A new one is an entry here and a file that exports `run`. */
export const commands: readonly CommandDeclaration[] = [
  {
    name: "plan",
    summary: "Walk the graph, and print its order, resources, checks and outputs",
    takesDirectory: true,
    formats: ["text", "json", "tofu-json"],
    options: ["format", "json", "changes", "replace", "destroy", "no-refresh", "plan", "full"],
    shared: "evaluates",
    examples: [
      "tfwalk plan --var-file prod.tfvars",
      "tfwalk plan modules/network --unknown-vars",
      "tofu state pull | tfwalk plan --state -",
    ],
    load: () => import("./plan"),
  },
  {
    name: "graph",
    summary: "Print the dependency graph",
    takesDirectory: true,
    options: [
      "format",
      "json",
      "type",
      "replace",
      "destroy",
      "no-refresh",
      "plan",
      "all-edges",
      "resources",
      "focus",
      "depth",
      "full",
    ],
    formats: ["dot", "html", "json", "mermaid"],
    shared: "evaluates",
    examples: [
      "tfwalk graph --resources | dot -Tsvg > graph.svg",
      "tfwalk graph --focus aws_vpc.main --depth 2 --format mermaid",
      "tfwalk graph --type apply --state terraform.tfstate --resources",
    ],
    load: () => import("./graph"),
  },
  {
    name: "why",
    summary: "Show why FROM waits for TO, with the source line of each edge",
    operands: ["FROM", "TO"],
    takesDirectory: true,
    options: ["json", "type", "replace", "destroy", "no-refresh", "plan", "full"],
    shared: "evaluates",
    examples: [
      "tfwalk why output.url var.region",
      "tfwalk why 'aws_vpc.main (destroy)' aws_subnet.a --type apply --state terraform.tfstate",
    ],
    load: () => import("./why"),
  },
  ...repositoryCommands,
  {
    name: "snapshot",
    summary: "Compare the edges with those saved in tfwalk.snapshot",
    takesDirectory: true,
    options: ["update", "allow-opaque", "full"],
    shared: "looks",
    examples: ["tfwalk snapshot modules/network --update", "tfwalk snapshot modules/network"],
    load: () => import("./snapshot"),
  },
  {
    name: "eval",
    summary: "Evaluate expressions from -e, from the lines of stdin, or at a prompt",
    takesDirectory: true,
    options: ["expression", "module", "json", "full"],
    shared: "evaluates",
    examples: ["tfwalk eval -e 'cidrsubnet(var.cidr, 8, 1)'", "tfwalk eval --module 'module.app[0]'"],
    load: () => import("./eval"),
  },
  {
    name: "functions",
    summary: "List provider functions, with their suppliers and call sites",
    takesDirectory: true,
    options: ["json", "full"],
    shared: "evaluates",
    load: () => import("./functions"),
  },
  ...unknownsCommands,
  ...providerCommands,
  {
    name: "completion",
    summary: "Print a completion script for bash, zsh or fish",
    operands: ["SHELL"],
    choices: ["bash", "zsh", "fish"],
    examples: [
      "source <(tfwalk completion bash)",
      "source <(tfwalk completion zsh)",
      "tfwalk completion fish | source",
    ],
    load: () => import("./completion"),
  },
];

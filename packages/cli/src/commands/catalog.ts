import type { CommandDeclaration } from "../command";

/** Every command, in the order of the help. A new one is an entry here and a file that exports `run`. */
export const commands: readonly CommandDeclaration[] = [
  {
    name: "plan",
    summary: "Walk the graph, and print its order, resources, checks and outputs",
    takesDirectory: true,
    options: ["json", "full"],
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
    options: ["format", "json", "all-edges", "resources", "focus", "depth", "full"],
    shared: "looks",
    examples: [
      "tfwalk graph --resources | dot -Tsvg > graph.svg",
      "tfwalk graph --focus aws_vpc.main --depth 2 --format mermaid",
    ],
    load: () => import("./graph"),
  },
  {
    name: "why",
    summary: "Show why FROM waits for TO, with the source line of each edge",
    operands: ["FROM", "TO"],
    takesDirectory: true,
    options: ["json", "full"],
    shared: "looks",
    examples: ["tfwalk why output.url var.region"],
    load: () => import("./why"),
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
  {
    name: "provider install",
    summary: "Let OpenTofu use the Lua provider, the func provider or your own",
    takesDirectory: true,
    options: ["provider", "allow-fetch", "limit", "var", "var-file"],
    examples: ["tfwalk provider install && tofu init", "tfwalk provider install --provider acme/names=names.ts"],
    load: () => import("./provider-install"),
  },
  {
    name: "provider serve",
    summary: "Run as a provider plugin; OpenTofu starts this itself",
    options: ["provider", "allow-fetch", "limit"],
    load: () => import("./provider-serve"),
  },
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

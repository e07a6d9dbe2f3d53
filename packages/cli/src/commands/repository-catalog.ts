import type { CommandDeclaration } from "../command";

/** The commands that deal with git or with several root modules. */
export const repositoryCommands: readonly CommandDeclaration[] = [
  {
    name: "affected",
    summary: "Show the nodes, outputs or root modules that a change reaches",
    takesDirectory: true,
    options: ["files", "since", "recursive", "threads", "json", "full"],
    shared: "looks",
    examples: [
      "tfwalk affected --since origin/main",
      "tfwalk affected envs/prod --files modules/network/main.tf",
      "tfwalk affected --since origin/main --recursive --json",
    ],
    load: () => import("./affected"),
  },
  {
    name: "diff",
    summary: "Show what a change does to each resource, with no state or credentials",
    takesDirectory: true,
    options: ["since", "against", "recursive", "threads", "format", "json", "detailed-exitcode", "full"],
    formats: ["text", "json", "markdown", "html"],
    shared: "evaluates",
    examples: [
      "tfwalk diff --since origin/main --var-file prod.tfvars",
      "tfwalk diff --deployment db:prod --against db:staging",
      "tfwalk diff --since origin/main --recursive --format markdown",
    ],
    load: () => import("./diff"),
  },
  {
    name: "roots",
    summary: "List a repository's deployments in the order to apply them, with their links",
    takesDirectory: true,
    options: [
      "format",
      "json",
      "threads",
      "full",
      "var",
      "var-file",
      "workspace",
      "fetch-modules",
      "confine",
      "limit",
      "strict",
      "timings",
    ],
    formats: ["text", "json", "dot", "mermaid", "html"],
    examples: ["tfwalk roots", "tfwalk roots live --format mermaid", "tfwalk roots --json | jq .waves"],
    load: () => import("./roots"),
  },
];

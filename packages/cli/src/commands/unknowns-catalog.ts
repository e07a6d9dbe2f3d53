import type { CommandDeclaration } from "../command";

/** The commands that explain unknowns and supply them. */
export const unknownsCommands: readonly CommandDeclaration[] = [
  {
    name: "explain",
    summary: "Show where a value comes from, and every source of an unknown",
    takesDirectory: true,
    options: ["expression", "module", "json", "full"],
    shared: "evaluates",
    examples: [
      "tfwalk explain -e output.url",
      "tfwalk explain -e 'aws_subnet.private[0].cidr_block' --module module.vpc",
    ],
    load: () => import("./explain"),
  },
  {
    name: "mocks",
    summary: "Print a mock file with a stub for each attribute that blocks instances",
    takesDirectory: true,
    options: ["json", "full"],
    shared: "evaluates",
    examples: ["tfwalk mocks > mocks.hcl && tfwalk plan --mock mocks.hcl", "tfwalk mocks --mock mocks.hcl > more.hcl"],
    load: () => import("./mocks"),
  },
];

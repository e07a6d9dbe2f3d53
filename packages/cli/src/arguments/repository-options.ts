import type { OptionDeclaration } from "./option-declaration";

/** A command has one of these only if its declaration names it. */
export const repositoryOptions = {
  files: { value: "FILE", takesMany: true, description: "The files that changed: every word up to the next option" },
  since: { value: "GITREF", description: "Take what changed since the merge base with GITREF, committed or not" },
  recursive: { description: "Cover every affected root module under DIR" },
  against: {
    value: "DIR",
    description: "Compare with this folder, or with this deployment where --deployment is given",
  },
  "detailed-exitcode": { description: "Exit 2 if anything changes" },
  threads: { value: "N", description: "Spread root modules over at most N threads" },
} as const satisfies Record<string, OptionDeclaration>;

/** Every command that loads a configuration has these. */
export const deploymentOptions = {
  deployment: { value: "NAME", description: "Take the root module and its settings from tfwalk.hcl" },
} as const satisfies Record<string, OptionDeclaration>;

/** Every command that evaluates has these. */
export const upstreamOptions = {
  upstream: { description: "Take the outputs of other root modules from their configurations" },
} as const satisfies Record<string, OptionDeclaration>;

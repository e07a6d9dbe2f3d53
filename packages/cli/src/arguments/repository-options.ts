import type { OptionDeclaration } from "./option-declaration";

/** A command has one of these only if its declaration names it. */
export const repositoryOptions = {
  files: { value: "FILE", takesMany: true, description: "The files that changed: every word up to the next option" },
  since: { value: "GITREF", description: "Take what changed since the merge base with GITREF, committed or not" },
  recursive: { description: "List the affected root modules under DIR" },
} as const satisfies Record<string, OptionDeclaration>;

import type { CommandDeclaration } from "../command";

/** The commands that deal with providers and their schemas. */
export const providerCommands: readonly CommandDeclaration[] = [
  {
    name: "schema",
    summary: "Save the installed plugins' schemas in tfwalk.schema.json, for runs with no plugin",
    takesDirectory: true,
    options: ["plugin-dir", "provider", "var", "var-file", "limit", "full"],
    examples: ["tofu init -backend=false && tfwalk schema"],
    load: () => import("./schema"),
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
];

import type { CommandDeclaration } from "../command";

/** The commands that deal with providers and their schemas. */
export const providerCommands: readonly CommandDeclaration[] = [
  {
    name: "validate",
    summary: "Check names, types and references, for any values of the variables",
    takesDirectory: true,
    options: [
      "json",
      "full",
      "schema",
      "ask-providers",
      "plugin-dir",
      "provider",
      "var",
      "var-file",
      "fetch-modules",
      "confine",
      "limit",
      "strict",
      "timings",
    ],
    examples: [
      "tfwalk validate",
      "tofu providers schema -json > schemas.json && tfwalk validate --schema schemas.json",
    ],
    load: () => import("./validate"),
  },
  {
    name: "schema",
    summary: "Save the installed plugins' schemas in tfwalk.schema.json, for runs with no plugin",
    takesDirectory: true,
    options: ["plugin-dir", "provider", "var", "var-file", "fetch-modules", "limit", "full"],
    examples: ["tofu init -backend=false && tfwalk schema"],
    load: () => import("./schema"),
  },
  {
    name: "provider install",
    summary: "Let OpenTofu use tfwalk's Lua, Go or func provider, or your own",
    takesDirectory: true,
    options: ["provider", "allow-fetch", "limit", "var", "var-file"],
    examples: ["tfwalk provider install && tofu init", "tfwalk provider install --provider acme/names=names.ts"],
    load: () => import("./provider-install"),
  },
  {
    name: "provider build",
    summary: "Build a Go library into a .wasm file, which runs where there is no Go",
    operands: ["FILE"],
    options: ["limit"],
    examples: ["tfwalk provider build lib.go"],
    load: () => import("./provider-build"),
  },
  {
    name: "provider serve",
    summary: "Run as a provider plugin; OpenTofu starts this itself",
    options: ["provider", "allow-fetch", "limit"],
    load: () => import("./provider-serve"),
  },
];

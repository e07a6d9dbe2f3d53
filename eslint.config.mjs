import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

/** What each package may import. Imports run downward only. */
const allowedImports = {
  hcl: [],
  core: ["hcl"],
  providers: ["core", "hcl"],
  transformers: ["core", "hcl"],
  engine: ["transformers", "providers", "core", "hcl"],
  repository: ["engine", "transformers", "providers", "core", "hcl"],
  library: ["repository", "engine", "transformers", "providers", "core", "hcl"],
  cli: ["library"],
};
const packages = Object.keys(allowedImports);
const tests = ["**/*.test.ts", "**/test-support/**", "test/**"];

function importRule(name, allowed) {
  const forbidden = packages.filter((other) => !allowed.includes(other)).join("|");
  const patterns = [
    { regex: `^@tfwalk/(${forbidden})(/|$)`, message: `${name} may import only: ${allowed.join(", ") || "itself"}.` },
    { regex: `^(\\.\\./)+(${packages.join("|")})/src/`, message: "Import another package by its name." },
  ];
  if (name === "cli") {
    patterns.push({
      regex: "^@tfwalk/library/(?!(index|hcl|testing|provider|provider-commands)$)",
      message: "The command line uses only the entry points of the library.",
    });
  }
  return {
    files: [`packages/${name}/**`],
    ignores: tests,
    rules: { "no-restricted-imports": ["error", { patterns }] },
  };
}

export default defineConfig(
  { ignores: ["dist/", "fixtures/", "coverage/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ["packages/*/src/**/*.ts"],
    ignores: tests,
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "@typescript-eslint/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      // Evaluation is synchronous, so a library that a function needs is loaded with require() on first use.
      "@typescript-eslint/no-require-imports": ["error", { allow: ["^[^.]"] }],
    },
  },
  { files: tests, extends: [tseslint.configs.recommended], languageOptions: { globals: globals.jest } },
  Object.entries(allowedImports).map(([name, allowed]) => importRule(name, allowed)),
);

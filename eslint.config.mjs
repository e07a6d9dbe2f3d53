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

function onlyFrom(name, allowed) {
  const forbidden = packages.filter((other) => !allowed.includes(other)).join("|");
  return {
    regex: `^@tfwalk/(${forbidden})(/|$)`,
    message: `${name} may import only: ${allowed.join(", ") || "itself"}.`,
  };
}

/** A test may reach further down than its package does, but never up. */
function testImportRule(name, allowed) {
  const below = [...new Set(allowed.flatMap((other) => [other, ...allowedImports[other]]))];
  return {
    files: [`packages/${name}/**/*.test.ts`, `packages/${name}/**/test-support/**`],
    rules: { "no-restricted-imports": ["error", { patterns: [onlyFrom(name, below)] }] },
  };
}

function importRule(name, allowed) {
  const patterns = [
    onlyFrom(name, allowed),
    { regex: `^(\\.\\./)+(${packages.join("|")})/src/`, message: "Import another package by its name." },
  ];
  if (name === "cli") {
    patterns.push({
      regex: "^@tfwalk/library/(?!(index|hcl|testing|provider|provider-commands|own-process)$)",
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
  { ignores: ["dist/", "fixtures/", "coverage/", "**/.types/"] },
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
      // The compiler allows no enum here, and this rule is among the slowest.
      "@typescript-eslint/no-unsafe-enum-assignment": "off",
      "no-restricted-syntax": [
        "error",
        {
          selector: "ExportNamedDeclaration > VariableDeclaration[kind!='const']",
          message: "The build copies each export once, so it must not change.",
        },
      ],
      // Evaluation is synchronous, so the functions, and a library that one needs, are loaded with require() on first use.
      "@typescript-eslint/no-require-imports": ["error", { allow: ["^[^.]", "^\\./builtins$"] }],
    },
  },
  { files: tests, extends: [tseslint.configs.recommended], languageOptions: { globals: globals.jest } },
  Object.entries(allowedImports).flatMap(([name, allowed]) => [
    importRule(name, allowed),
    testImportRule(name, allowed),
  ]),
);

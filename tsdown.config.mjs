import { defineConfig } from "tsdown";

// CommonJS, because a user's plain jest can load nothing else, and it serves `import` too.
export default defineConfig({
  entry: {
    cli: "packages/cli/src/main.ts",
    index: "packages/library/src/index.ts",
    hcl: "packages/library/src/hcl.ts",
    testing: "packages/library/src/testing.ts",
    provider: "packages/library/src/provider.ts",
  },
  format: "cjs",
  platform: "node",
  target: "node20",
  fixedExtension: false,
  dts: false,
  deps: { alwaysBundle: [/^@tfwalk\//, "p-limit"], onlyBundle: false },
  // import() becomes a lazy require(), so heavy parts still load on first use.
  outputOptions: { dynamicImportInCjs: false },
});

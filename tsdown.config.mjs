import { defineConfig } from "tsdown";
import { viewerBundle } from "./packages/cli/src/viewer/bundle.mjs";
import { thirdPartyNotices } from "./scripts/third-party-notices.mjs";

export const libraryEntries = {
  index: "packages/library/src/index.ts",
  hcl: "packages/library/src/hcl.ts",
  testing: "packages/library/src/testing.ts",
  provider: "packages/library/src/provider.ts",
};

// CommonJS, because a user's plain jest can load nothing else, and it serves `import` too.
export default defineConfig({
  // One build, so that every entry point shares one copy of the engine.
  entry: { cli: "packages/cli/src/main.ts", ...libraryEntries },
  plugins: [viewerBundle, thirdPartyNotices],
  format: "cjs",
  platform: "node",
  target: "node20",
  fixedExtension: false,
  dts: false,
  deps: { alwaysBundle: [/^@tfwalk\//, "p-limit"], onlyBundle: false },
  // import() becomes a lazy require(), so heavy parts still load on first use.
  outputOptions: { dynamicImportInCjs: false },
});

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { defineConfig } from "tsdown";
import { viewerBundle } from "./packages/cli/src/viewer/bundle.mjs";
import { thirdPartyNotices } from "./scripts/third-party-notices.mjs";

export const libraryEntries = {
  index: "packages/library/src/index.ts",
  hcl: "packages/library/src/hcl.ts",
  testing: "packages/library/src/testing.ts",
  provider: "packages/library/src/provider.ts",
};

/** What every command needs. In one file it loads faster, and its calls do not go through the getters of exports. */
const ENGINE =
  /packages[\\/](hcl[\\/]src|transformers|core[\\/]src[\\/](config|graph|queries)|library[\\/]src[\\/]api[\\/](load|deployments|build-graph|queries))/;

/** What every command that evaluates needs beyond that. */
const WALK = /packages[\\/](engine[\\/]src[\\/](plan|start-walk)\.ts|providers[\\/]src[\\/]builtin)/;

// CommonJS, because a user's plain jest can load nothing else, and it serves `import` too.
export default defineConfig({
  // One build, so that every entry point shares one copy of the engine.
  entry: {
    cli: "packages/cli/src/main.ts",
    program: "packages/cli/src/program.ts",
    "save-compiled-code": "packages/cli/src/start/save-compiled-code.ts",
    "roots-worker": "packages/repository/src/inspection/worker.ts",
    ...libraryEntries,
  },
  plugins: [viewerBundle, thirdPartyNotices],
  hooks: {
    "build:done": ({ options }) => void execFileSync(process.execPath, [join(options.outDir, "save-compiled-code.js")]),
  },
  format: "cjs",
  platform: "node",
  target: "node20",
  fixedExtension: false,
  dts: false,
  deps: { alwaysBundle: [/^@tfwalk\//, "p-limit"], onlyBundle: false },
  // Names stay, for the sake of stack traces.
  minify: { mangle: false },
  outputOptions: {
    // import() becomes a lazy require(), so heavy parts still load on first use.
    dynamicImportInCjs: false,
    codeSplitting: {
      groups: [
        { name: "engine", test: ENGINE, priority: 1 },
        { name: "walk", test: WALK },
      ],
    },
  },
});

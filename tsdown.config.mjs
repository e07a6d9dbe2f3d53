import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { defineConfig } from "tsdown";
import { viewerBundle } from "./packages/cli/src/viewer/bundle.mjs";
import { engineChunks } from "./scripts/engine-chunks.mjs";
import { oneCopy } from "./scripts/one-copy.mjs";
import { thirdPartyNotices } from "./scripts/third-party-notices.mjs";

export const libraryEntries = {
  index: "packages/library/src/index.ts",
  hcl: "packages/library/src/hcl.ts",
  testing: "packages/library/src/testing.ts",
  provider: "packages/library/src/provider.ts",
};

/** What `graph` needs. In one file it loads faster. */
const ENGINE = inPackages(
  "hcl/src/(eval|syntax|values)/|transformers/|core/src/(config|graph|queries)/",
  "library/src/(api/(load|deployments|build-graph|queries)|index.ts)",
);

/** What `plan` needs besides. */
const PLANNER = inPackages("hcl/src/functions/|engine/src/(plan|start-walk).ts|providers/src/builtin/");

/** The same for the command line, which the library must not load. */
const COMMANDS = inPackages("cli/src/(commands/(graph|plan)|session/(graph|walk)|render/(graph/json|json/plan)).ts");

const START = "packages/cli/src/start";

function inPackages(...patterns) {
  return new RegExp(`packages/(${patterns.join("|")})`.replaceAll("/", "[\\\\/]"));
}

function saveCompiledCode({ options }) {
  execFileSync(process.execPath, [join(options.outDir, "save-compiled-code.js"), `${START}/warm-up-config`]);
}

// CommonJS, because a user's plain jest can load nothing else, and it serves `import` too.
export default defineConfig({
  // One build, so that every entry point shares one copy of the engine.
  entry: {
    cli: "packages/cli/src/main.ts",
    program: "packages/cli/src/program.ts",
    "save-compiled-code": `${START}/save-compiled-code.ts`,
    "warm-up": `${START}/warm-up.ts`,
    builtins: "packages/hcl/src/functions/builtins.ts",
    "roots-worker": "packages/repository/src/inspection/worker.ts",
    ...libraryEntries,
  },
  plugins: [viewerBundle, thirdPartyNotices, engineChunks, oneCopy(Object.keys(libraryEntries))],
  hooks: { "build:done": saveCompiledCode },
  format: "cjs",
  platform: "node",
  target: "node20",
  fixedExtension: false,
  dts: false,
  deps: { alwaysBundle: [/^@tfwalk\//, "p-limit"], onlyBundle: false },
  // Names stay, for the sake of stack traces. Compressing would nest literals, which V8 builds slowly.
  minify: { mangle: false, compress: false },
  outputOptions: {
    // import() becomes a lazy require(), so heavy parts still load on first use.
    dynamicImportInCjs: false,
    // A `const` is checked for being initialised at each use.
    topLevelVar: true,
    codeSplitting: {
      groups: [
        { name: "engine", test: ENGINE, priority: 2 },
        { name: "planner", test: PLANNER, priority: 1 },
        { name: "commands", test: COMMANDS },
        { name: "launcher", test: inPackages("cli/src/start/(compiled-code|v8-flags).ts") },
      ],
    },
  },
});

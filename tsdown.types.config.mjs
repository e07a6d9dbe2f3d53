import { defineConfig } from "tsdown";
import { libraryEntries } from "./tsdown.config.mjs";

/** The bundler puts a member's comment at the end of the line before, where editors do not find it. */
const commentsAboveMembers = {
  name: "comments-above-members",
  generateBundle(_, bundle) {
    for (const chunk of Object.values(bundle)) {
      chunk.code = chunk.code.replace(/^( *)(\S.*[;,]) (\/\*\*)/gm, "$1$2\n$1$3");
    }
  },
};

// Apart from the code's build, since it takes several times as long.
export default defineConfig({
  entry: libraryEntries,
  plugins: [commentsAboveMembers],
  outExtensions: () => ({ dts: ".d.ts" }),
  // Unless it is eager, the bundler loses files that hold only types.
  dts: { emitDtsOnly: true, eager: true, compilerOptions: { stripInternal: true } },
  deps: { alwaysBundle: [/^@tfwalk\//], onlyBundle: false },
  checks: { pluginTimings: false },
  clean: false,
});

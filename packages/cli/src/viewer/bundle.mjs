import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Rolldown } from "tsdown";

const NAME = "virtual:viewer";
const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** A build plugin. It provides the module that `bundle.d.ts` declares: the browser's code and style, as text. */
export const viewerBundle = {
  name: "viewer",
  resolveId: { filter: { id: new RegExp(`^${NAME}$`) }, handler: () => `\0${NAME}` },
  load: {
    filter: { id: new RegExp(`^\0${NAME}$`) },
    async handler() {
      const { output } = await Rolldown.build({
        input: path("./browser/main.ts"),
        platform: "browser",
        write: false,
        output: { format: "iife", minify: true, comments: false },
      });
      const script = output[0].code;
      if (/<(\/?script|!--)/i.test(script)) this.error("The viewer's code would break out of its script element.");
      return `export const script = ${literal(script)}, style = ${literal(readFileSync(path("./browser/style.css"), "utf8"))};`;
    },
  },
};

/** A browser drops carriage returns before it checks a hash. */
function literal(text) {
  return JSON.stringify(text.replaceAll("\r", ""));
}

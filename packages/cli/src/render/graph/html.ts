import { createHash } from "node:crypto";
import { basename, resolve } from "node:path";
import { script, style } from "virtual:viewer";
import { printable } from "../../io/line";
import { collectFindings } from "./html/collect-findings";
import { collectGraph } from "./html/collect-graph";
import type { PageInput } from "./html/page-input";
import type { ViewerData } from "../../viewer/data";
import type { GraphRenderer } from "./formats";

/** Only the page's own script and style run, nothing is fetched, and no string can become markup. */
const POLICY = [
  "default-src 'none'",
  `script-src ${hashOf(script)}`,
  `style-src ${hashOf(style)}`,
  "base-uri 'none'",
  "form-action 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

const PLAIN: PageInput = { directory: ".", subject: "configuration" };

export const render: GraphRenderer = (graph, findings, { allEdges, page = PLAIN }) => {
  const title = printable(basename(resolve(page.directory)));
  const data: ViewerData = {
    title,
    subject: page.subject,
    ...collectGraph(graph, page),
    ...collectFindings(graph, findings),
    allEdges,
  };
  return [
    '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n',
    `<meta http-equiv="Content-Security-Policy" content="${POLICY}">\n`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">\n',
    `<title>${title.replaceAll("&", "&amp;").replaceAll("<", "&lt;")} · tfwalk</title>\n<style>${style}</style>\n`,
    "<body>\n<noscript>This page draws its graph with JavaScript, which is switched off.</noscript>\n",
    `<script type="application/json" id="data">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>\n`,
    `<script>${script}</script>\n</body>\n</html>\n`,
  ];
};

function hashOf(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

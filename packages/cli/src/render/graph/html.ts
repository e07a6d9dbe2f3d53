import { createHash } from "node:crypto";
import { script, style } from "virtual:viewer";
import { collectFindings } from "./html/collect-findings";
import { collectGraph } from "./html/collect-graph";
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

export const render: GraphRenderer = (graph, findings, { allEdges }) => {
  const data: ViewerData = { ...collectGraph(graph), ...collectFindings(graph, findings), allEdges };
  return [
    '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n',
    `<meta http-equiv="Content-Security-Policy" content="${POLICY}">\n`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">\n',
    `<title>tfwalk graph</title>\n<style>${style}</style>\n`,
    "<body>\n<noscript>This page draws its graph with JavaScript, which is switched off.</noscript>\n",
    `<script type="application/json" id="data">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>\n`,
    `<script>${script}</script>\n</body>\n</html>\n`,
  ];
};

function hashOf(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

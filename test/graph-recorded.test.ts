import { readFileSync } from "node:fs";
import { join } from "node:path";
import { edgeLines, graphOf } from "@tfwalk/library/test-support/graphs";

// Each row holds what `tofu graph` gave, with providers whose schemas have all that the files write.
const rowsOf = (name) =>
  readFileSync(join(__dirname, "../fixtures/graphs", name), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const isError = ({ severity }) => severity === "error";

test.each(rowsOf("edges.jsonl"))("$name has OpenTofu's edges", async ({ files, edges }) => {
  const { graph, diagnostics } = await graphOf(files, { reduce: true });
  expect(diagnostics.filter(isError)).toEqual([]);
  expect(edgeLines(graph)).toEqual(edges);
});

test.each(rowsOf("errors.jsonl"))("$name fails with $error", async ({ files, error, at }) => {
  const errors = (await graphOf(files)).diagnostics.filter(isError).map(({ summary, range }) => ({
    error: summary.replace(/^Cycle: .*/, "Cycle"),
    at: at && `${range?.filename}:${range?.start.line}`,
  }));
  expect(errors).toContainEqual({ error, at });
});

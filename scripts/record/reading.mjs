// Reads what OpenTofu and Terraform print.

export const byText = (left, right) => (left < right ? -1 : Number(left > right));

/** The errors of a failed command, from its JSON lines where it has any, and else from its text. */
export function errorsOf({ stdout, stderr }) {
  const inJson = stdout
    .split("\n")
    .flatMap((line) => (line.startsWith("{") ? (JSON.parse(line).diagnostic ?? []) : []))
    .filter(({ severity }) => severity === "error")
    .map(({ summary, detail, range }) => ({ summary, detail, file: range?.filename, line: range?.start.line }));
  if (inJson.length > 0) return inJson;
  return Array.from(
    stderr.matchAll(/^Error: (.*)\n(?:\n(?: {2}with .*\n)? {2}on (.+?) line (\d+))?/gm),
    ([, summary, file, line]) => ({
      summary: summary.trim(),
      file,
      line: line && Number(line),
    }),
  );
}

/** The members of a cycle, which come in no fixed order. A comma in brackets is part of a name: `(expand, input)`. */
export function cycleMembers(summary) {
  return summary.match(/(?<=^Cycle: |, )(?:[^,(]|\([^)]*\))+/g).sort(byText);
}

/** The error that comes first in the files, as a fixture holds it. */
export function firstError(result) {
  const errors = errorsOf(result).map(({ summary, file, line }) => ({
    error: summary.startsWith("Cycle: ") ? `Cycle: ${cycleMembers(summary).join(", ")}` : summary,
    ...(file !== undefined && !file.startsWith("<") && { file, line }),
  }));
  if (errors.length === 0) throw new Error(`It failed with no diagnostic:\n${result.stderr.slice(0, 1000)}`);
  const order = ({ file = "\uffff", line = 0, error }) => `${file}\0${String(line).padStart(9, "0")}\0${error}`;
  return errors.sort((left, right) => byText(order(left), order(right)))[0];
}

/** The vertices and edges of a graph in DOT. */
export function readDot(text) {
  const name = String.raw`"\[root\] ((?:\\.|[^"\\])*)"`;
  const statements = text.matchAll(new RegExp(String.raw`^\s*${name}(?: -> ${name})?`, "gm"));
  return graphOf(
    Array.from(statements, (match) => match.slice(1).flatMap((part) => (part ? JSON.parse(`"${part}"`) : []))),
  );
}

/** The plan graph as the trace log prints it, which is the only place that shows a targeted one. */
export function readTrace(log) {
  const start = log.indexOf("building graph for walkPlan");
  const last = log.lastIndexOf("with new graph:", log.indexOf("Starting graph walk", start));
  let vertex;
  const lines = log.slice(last, log.indexOf("------", last)).matchAll(/^( +)(.+) - \S+$/gm);
  return graphOf(Array.from(lines, ([, indent, name]) => (indent.length > 2 ? [vertex, name] : [(vertex = name)])));
}

/** Each statement is one vertex, or the two ends of an edge. */
function graphOf(statements) {
  const edges = new Set(statements.filter((ends) => ends.length === 2).map((ends) => ends.join("\0")));
  return {
    nodes: [...new Set(statements.flat()).add("root")].sort(byText),
    edges: [...edges].sort(byText).map((edge) => edge.split("\0")),
  };
}

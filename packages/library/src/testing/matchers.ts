import type { DependencyGraph, Edge, EdgeReason } from "@tfwalk/core/graph/graph";
import { vertexFinder } from "@tfwalk/core/queries/lookup";
import { formatPlace } from "@tfwalk/hcl/diagnostics/range";
import { why } from "../api/queries";
import { checkedGraph } from "./checked-graph";
import { findUnordered } from "./order";

/** What `expect(graph)` gains from `expect.extend(matchers)`. Each takes the addresses that `why` does. */
export interface GraphMatchers<R = void> {
  /** `from` waits for `to`, directly or through others. For a module, any part of it will do. */
  toDependOn(from: string, to: string): R;
  /** `first` is done before `second` starts. For a module, that must hold for each of its resources. */
  toRunBefore(first: string, second: string): R;
}

interface Verdict {
  pass: boolean;
  message: () => string;
}

const NOT_KNOWN = "is not known until tofu get installs a module";

type Matcher = (received: unknown, one: string, other: string) => Verdict;

/** For `expect.extend`, in jest or vitest. A question with no sure answer throws, so that `.not` cannot make it pass. */
export const matchers: Record<keyof GraphMatchers, Matcher> = {
  toDependOn(received, from, to) {
    const { pass, account } = dependence(checkedGraph(received), from, to);
    return { pass, message: () => `Expected ${from} ${pass ? "not " : ""}to depend on ${to}.\n\n${account}` };
  },

  toRunBefore(received, first, second) {
    const graph = checkedGraph(received);
    const { pass: depends, account } = dependence(graph, second, first);
    const find = vertexFinder(graph);
    const unordered = depends ? findUnordered(graph, find(first).ids, find(second).ids) : undefined;
    const pass = depends && unordered === undefined;
    if (unordered?.certain === false) {
      throw new Error(`Whether ${first} runs before ${second} ${NOT_KNOWN}, although ${account}`);
    }
    const exception = unordered
      ? `${nameOf(graph, unordered.later)} does not wait for ${nameOf(graph, unordered.earlier)}, although `
      : "";
    return {
      pass,
      message: () => `Expected ${first} ${pass ? "not " : ""}to run before ${second}.\n\n${exception}${account}`,
    };
  },
};

function dependence(graph: DependencyGraph, from: string, to: string): { pass: boolean; account: string } {
  const { edges, reversed, diagnostics } = why(graph, from, to);
  if (diagnostics.length > 0) throw new Error(diagnostics.map(({ detail }) => detail).join("\n"));
  if (edges.length === 0) return { pass: false, account: `No chain of edges joins ${from} and ${to}.` };
  const chain = chainText(graph, edges);
  if (reversed) return { pass: false, account: `It is ${to} that depends on ${from}:\n\n${chain}` };
  if (edges.some(({ reasons }) => reasons.some(({ kind }) => kind === "assumed"))) {
    throw new Error(`Whether ${from} depends on ${to} ${NOT_KNOWN}:\n\n${chain}`);
  }
  return { pass: true, account: `${from} depends on ${to}:\n\n${chain}` };
}

function chainText(graph: DependencyGraph, edges: readonly Edge[]): string {
  const lines = edges.flatMap(({ from, to, reasons }, index) => [
    ...(index === 0 ? [nameOf(graph, from)] : []),
    ...reasons.slice(0, 1).flatMap(reasonLines),
    "  v",
    nameOf(graph, to),
  ]);
  return lines.join("\n");
}

/** The address, with the suffix where that tells a destroy from a create, or a module's end from its start. */
function nameOf(graph: DependencyGraph, id: string): string {
  const { kind, address, resourceType } = graph.getNodeAttributes(id);
  return kind === "module" || (resourceType !== undefined && !id.endsWith(" (expand)")) ? id : address;
}

function reasonLines({ kind, function: called, range, note }: EdgeReason): string[] {
  const lines = [[kind, called, range && `at ${formatPlace(range)}`].filter(Boolean).join(" ")];
  if (range !== undefined) lines.push(`  ${range.lineText.trim().slice(0, 160)}`);
  if (note !== undefined) lines.push(note);
  return lines.map((line) => `  |  ${line.replace(/\p{Cc}/gu, " ")}`);
}

import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { formatPlace, type Range } from "@tfwalk/hcl/diagnostics/range";
import type { Link, Vertex } from "./digraph";
import type { EdgeReason } from "./graph";

const NAMED_MEMBERS = 12;
const EXPLAINED_LINKS = 60;
const QUOTED_CHARACTERS = 160;
/** Links that the search of one component may follow before it settles for the best loop so far. */
const SEARCH_BUDGET = 1_000_000;

/** Empty for a lone vertex that does not wait for itself. */
export function shortestLoop<T>(component: readonly Vertex<T>[]): Link<T>[] {
  const remaining = new Set(component);
  let best: Link<T>[] = [];
  let spent = 0;
  for (const start of component.toSorted((a, b) => (a.id < b.id ? -1 : 1))) {
    const { loop, steps } = loopThrough(start, remaining, best.length === 0 ? Infinity : best.length - 1);
    best = loop ?? best;
    spent += steps;
    if (spent > SEARCH_BUDGET) break;
    // Every loop through this vertex is accounted for.
    remaining.delete(start);
  }
  return best;
}

function loopThrough<T>(
  start: Vertex<T>,
  allowed: ReadonlySet<Vertex<T>>,
  longest: number,
): { loop?: Link<T>[]; steps: number } {
  const arrivals = new Map<Vertex<T>, Link<T>>();
  const queue = [{ vertex: start, length: 1 }];
  let steps = 0;
  for (const { vertex, length } of queue) {
    if (length > longest) break;
    for (const link of vertex.out) {
      steps++;
      if (link.to === start) return { loop: traceBack(link, arrivals), steps };
      if (!allowed.has(link.to) || arrivals.has(link.to)) continue;
      arrivals.set(link.to, link);
      queue.push({ vertex: link.to, length: length + 1 });
    }
  }
  return { steps };
}

function traceBack<T>(last: Link<T>, arrivals: ReadonlyMap<Vertex<T>, Link<T>>): Link<T>[] {
  const loop = [last];
  for (let link = arrivals.get(last.from); link !== undefined; link = arrivals.get(link.from)) loop.push(link);
  return loop.reverse();
}

export function cycleError<T>(component: readonly Vertex<T>[], loop: readonly Link<T>[]): Diagnostic {
  const names = component.map(({ id }) => id).sort();
  const unnamed = names.length - NAMED_MEMBERS;
  const summary = `Cycle: ${names.slice(0, NAMED_MEMBERS).join(", ")}${unnamed > 0 ? `, and ${unnamed} more` : ""}`;
  const unexplained = loop.length - EXPLAINED_LINKS;
  const lines = [
    "Nothing on this loop can start, since each step waits for the next. Remove one of its dependencies:",
    "",
    ...loop.slice(0, EXPLAINED_LINKS).flatMap(explain),
    ...(unexplained > 0 ? [`  … and ${unexplained} more edges, which the graph marks.`] : []),
  ];
  const reasons = loop.flatMap((link) => link.reasons);
  return error(summary, lines.join("\n"), (reasons.find(isWritten) ?? reasons.find(({ range }) => range))?.range);
}

function isWritten({ kind }: EdgeReason): boolean {
  return kind === "reference" || kind === "depends-on" || kind === "provider-function";
}

function explain<T>({ from, to, reasons }: Link<T>): string[] {
  const lines = [`  ${from.id} waits for ${to.id}`];
  // An edge goes only when all its reasons do, so a few are worth showing.
  const shown = reasons.slice(0, 3).flatMap(({ range, note }) => [range && quoteSource(range), note]);
  for (const line of new Set(shown)) if (line !== undefined) lines.push(`    ${line}`);
  if (reasons.length > 3) lines.push(`    … and ${reasons.length - 3} more reasons`);
  return lines;
}

/** One line of a JSON file can hold the whole configuration, secrets included, so there only the range is shown. */
function quoteSource(range: Range): string {
  const { lineText, start, startOffset, endOffset } = range;
  const fits = lineText.trim().length <= QUOTED_CHARACTERS && !range.filename.endsWith(".json");
  const end = start.column - 1 + Math.min(endOffset - startOffset, QUOTED_CHARACTERS);
  const quoted = fits ? lineText.trim() : lineText.slice(start.column - 1, end);
  // A masked secret has a bullet for each character, which would give away its length.
  return `${formatPlace(range)}: ${quoted.replace(/•+/g, "•••")}`;
}

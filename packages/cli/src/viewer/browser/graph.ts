import type { Action, ReasonRow, SourceLine, Subject, ViewerData } from "../data";
import { unpackTable } from "../table";

export interface Vertex extends SourceLine {
  /** Its place in the graph's list. */
  readonly index: number;
  readonly label: string;
  readonly alias: string;
  readonly kind: string;
  readonly module: string;
  /** The address of each module around it, outermost first. */
  readonly path: readonly string[];
  readonly wave: number;
  readonly bookkeeping: boolean;
  /** It is what the page is about: a resource or a deployment, or, in a change, something that changes. */
  readonly isMain: boolean;
  readonly action: Action | "";
  readonly remarks: string;
  readonly values: string;
  /** The files of its module are not available, so it may have edges that the graph lacks. */
  readonly opaque: boolean;
  readonly needs: Edge[];
  readonly neededBy: Edge[];
}

export interface Edge {
  readonly from: Vertex;
  readonly to: Vertex;
  readonly reasons: ReasonRow[];
  /** The provider functions whose calls cause it. */
  readonly functions: string[];
  readonly cycle: boolean;
  /** It is on the one loop of its cycle that the diagnostic reports. */
  readonly isOnLoop: boolean;
}

export interface Graph {
  readonly title: string;
  readonly subject: Subject;
  readonly isChange: boolean;
  /** Each comes after all that it needs, unless they share a cycle. */
  readonly vertices: readonly Vertex[];
  readonly lastWave: number;
  readonly notices: readonly string[];
}

export type Direction = "needs" | "neededBy";

/** These carry values and order from one resource to another. */
const PASSING_KINDS = new Set(["variable", "validation", "local", "output", "provider", "module"]);

export function readGraph(data: ViewerData): Graph {
  const { title, subject, notices } = data;
  const isChange = subject === "apply" || subject === "diff";
  const opaqueModules = new Set(data.opaqueModules);
  const paths = new Map<string, string[]>();
  const vertices = unpackTable(data.vertices).map((row, index): Vertex => {
    const path = paths.get(row.module) ?? pathOf(row.module);
    paths.set(row.module, path);
    // Naming each field is several times faster than spreading the row.
    const { label, alias, kind, module, wave, action, remarks, values, file, line } = row;
    const bookkeeping = row.bookkeeping === 1;
    const isMain = isChange ? action !== "" : !bookkeeping && !PASSING_KINDS.has(kind);
    const opaque = opaqueModules.has(module);
    return {
      index,
      label,
      alias,
      kind,
      module,
      path,
      wave,
      bookkeeping,
      isMain,
      action,
      remarks,
      values,
      file,
      line,
      opaque,
      needs: [],
      neededBy: [],
    };
  });
  connect(vertices, data);
  const lastWave = vertices.reduce((last, { wave }) => Math.max(last, wave), 0);
  return { title, subject, isChange, vertices, lastWave, notices };
}

function connect(vertices: readonly Vertex[], data: ViewerData): void {
  const reasons = unpackTable(data.reasons);
  let edge: Edge | undefined;
  for (const row of unpackTable(data.edges)) {
    const [from, to, reason] = [vertices[row.from], vertices[row.to], reasons[row.reason]];
    if (from === undefined || to === undefined) continue;
    if (edge?.from !== from || edge.to !== to) {
      edge = { from, to, reasons: [], functions: [], cycle: row.cycle !== "", isOnLoop: row.cycle === "loop" };
      from.needs.push(edge);
      to.neededBy.push(edge);
    }
    if (reason !== undefined) edge.reasons.push(reason);
    if (reason?.function && !edge.functions.includes(reason.function)) edge.functions.push(reason.function);
  }
}

export function pathOf(module: string): string[] {
  return Array.from(module.matchAll(/module\.[^.]+/g), (step) => module.slice(0, step.index + step[0].length));
}

export function verticesIn({ vertices }: Graph, module: string): readonly Vertex[] {
  return module === "" ? vertices : vertices.filter(({ path }) => path.includes(module));
}

export function farEnd(edge: Edge, direction: Direction): Vertex {
  return direction === "needs" ? edge.to : edge.from;
}

export function neighbours(vertices: Iterable<Vertex>, direction: Direction): Vertex[] {
  const found = new Set<Vertex>();
  for (const vertex of vertices) for (const edge of vertex[direction]) found.add(farEnd(edge, direction));
  return [...found];
}

/** Every vertex at the end of a path from `starts` that leads only through vertices that pass. */
export function reach(
  starts: readonly Vertex[],
  direction: Direction,
  passes: (vertex: Vertex) => boolean = () => true,
): Set<Vertex> {
  const found = new Set(neighbours(starts, direction));
  for (const vertex of found)
    if (passes(vertex)) for (const edge of vertex[direction]) found.add(farEnd(edge, direction));
  return found;
}

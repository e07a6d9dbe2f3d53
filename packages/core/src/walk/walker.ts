import { hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import pLimit from "p-limit";
import type { DependencyGraph } from "../graph/graph";
import type { Cancellation } from "./cancellation";
import type { HookRunner } from "./hook-runner";
import type { NodeEvent } from "./hooks";
import { Interrupted } from "./passes";
import type { Step, StepStatus } from "./result";

export interface WalkerOptions {
  readonly parallelism: number;
  readonly cancellation: Cancellation;
  readonly hooks: HookRunner;
  execute(id: string): readonly Diagnostic[] | Promise<readonly Diagnostic[]>;
}

export interface Walked {
  /** By wave, and then by name. */
  readonly steps: readonly Step[];
  /** In the order of `steps`. */
  readonly diagnostics: readonly Diagnostic[];
}

interface Vertex {
  readonly step: { -readonly [Key in keyof Step]: Step[Key] };
  readonly dependents: Vertex[];
  unfinished: number;
  blocked: boolean;
  diagnostics: readonly Diagnostic[];
}

/** Runs each vertex of an acyclic graph after its dependencies. A vertex takes a slot only once it is ready. */
export async function walkGraph(graph: DependencyGraph, options: WalkerOptions): Promise<Walked> {
  const vertices = indexVertices(graph);
  await options.cancellation.until(runAll(vertices, options));
  vertices.sort(({ step: a }, { step: b }) => a.wave - b.wave || (a.id < b.id ? -1 : 1));
  return {
    steps: vertices.map(({ step }) => step),
    diagnostics: vertices.flatMap(({ diagnostics }) => diagnostics),
  };
}

const NONE: readonly Diagnostic[] = [];

function indexVertices(graph: DependencyGraph): Vertex[] {
  const vertices = new Map<string, Vertex>();
  graph.forEachNode((id, { kind, address, module, bookkeeping, wave }) => {
    const step = { id, kind, address, module, bookkeeping, wave, status: "cancelled" as const };
    vertices.set(id, { step, dependents: [], unfinished: 0, blocked: false, diagnostics: NONE });
  });
  graph.forEachEdge((_edge, _attributes, from, to) => {
    const dependent = vertices.get(from);
    if (dependent === undefined) return;
    dependent.unfinished++;
    vertices.get(to)?.dependents.push(dependent);
  });
  return [...vertices.values()];
}

function runAll(vertices: readonly Vertex[], options: WalkerOptions): Promise<void> {
  const limit = pLimit(options.parallelism);
  let left = vertices.length;
  return new Promise((resolve, reject) => {
    const run = async (vertex: Vertex): Promise<void> => {
      await visit(vertex, options);
      if (options.cancellation.isStopped()) return;
      for (const dependent of vertex.dependents) {
        if (vertex.step.status !== "done") dependent.blocked = true;
        if (--dependent.unfinished === 0) start(dependent);
      }
      if (--left === 0) resolve();
    };
    const start = (vertex: Vertex): void => {
      limit(run, vertex).catch(reject);
    };
    if (left === 0) resolve();
    for (const vertex of vertices) if (vertex.unfinished === 0) start(vertex);
  });
}

async function visit(vertex: Vertex, options: WalkerOptions): Promise<void> {
  const { cancellation, hooks } = options;
  let status: StepStatus = "skipped";
  let diagnostics = NONE;
  if (!vertex.blocked) {
    const before = hooks.run("beforeNode", () => eventOf(vertex.step));
    if (before !== undefined) await before;
    if (cancellation.isStopped()) return;
    try {
      diagnostics = await options.execute(vertex.step.id);
    } catch (thrown) {
      if (!(thrown instanceof Interrupted)) throw thrown;
    }
    status = hasErrors(diagnostics) ? "failed" : "done";
  }
  // After a stop the result is already made, and frozen.
  if (cancellation.isStopped()) return;
  vertex.step.status = status;
  vertex.diagnostics = diagnostics;
  const after = hooks.run("afterNode", () => ({ ...vertex.step, diagnostics }));
  if (after !== undefined) await after;
}

function eventOf({ id, kind, address, module, bookkeeping, wave }: Step): NodeEvent {
  return { id, kind, address, module, bookkeeping, wave };
}

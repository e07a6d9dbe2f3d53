import pLimit from "p-limit";
import { hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Cancellation } from "../evaluation/cancellation";
import type { HookRunner } from "../evaluation/hook-runner";
import type { NodeEvent } from "../evaluation/hooks";
import { Interrupted } from "../evaluation/passes";
import type { Step, StepStatus } from "../evaluation/step";
import type { Vertex } from "../graph/digraph";
import type { GraphNode } from "../nodes/capabilities";

export interface WalkerOptions {
  readonly parallelism: number;
  readonly cancellation: Cancellation;
  readonly hooks: HookRunner;
  execute(node: GraphNode): readonly Diagnostic[] | Promise<readonly Diagnostic[]>;
}

export interface Walked {
  /** By wave, and then by name. */
  readonly steps: readonly Step[];
  /** In the order of `steps`. */
  readonly diagnostics: readonly Diagnostic[];
}

interface Task {
  readonly vertex: Vertex<GraphNode>;
  readonly step: { -readonly [Key in keyof Step]: Step[Key] };
  unfinished: number;
  blocked: boolean;
  diagnostics: readonly Diagnostic[];
}

/** Runs each vertex of an acyclic graph after its dependencies. A vertex takes a slot only once it is ready. */
export async function walkGraph(vertices: readonly Vertex<GraphNode>[], options: WalkerOptions): Promise<Walked> {
  const tasks = vertices.map(taskFor);
  await options.cancellation.until(runAll(tasks, options));
  const ordered = tasks.toSorted(({ step: a }, { step: b }) => a.wave - b.wave || (a.id < b.id ? -1 : 1));
  return {
    steps: ordered.map(({ step }) => step),
    diagnostics: ordered.filter(({ diagnostics }) => diagnostics.length > 0).flatMap(({ diagnostics }) => diagnostics),
  };
}

const NONE: readonly Diagnostic[] = [];

function taskFor(vertex: Vertex<GraphNode>): Task {
  const { id, kind, address, module, bookkeeping = false } = vertex.value;
  const step = { id, kind, address, module, bookkeeping, wave: vertex.wave, status: "cancelled" as const };
  return { vertex, step, unfinished: vertex.out.length, blocked: false, diagnostics: NONE };
}

function runAll(tasks: readonly Task[], options: WalkerOptions): Promise<void> {
  const limit = pLimit(options.parallelism);
  let left = tasks.length;
  return new Promise((resolve, reject) => {
    // A slot goes on with one of the vertices that its last one made ready, which spares a chain the queue.
    const run = async (first: Task): Promise<void> => {
      for (let task: Task | undefined = first; task !== undefined;) {
        await visit(task, options);
        if (options.cancellation.isStopped()) return;
        const ready = release(task, tasks);
        task = ready.pop();
        ready.forEach(start);
        if (--left === 0) resolve();
      }
    };
    const start = (task: Task): void => {
      limit(run, task).catch(reject);
    };
    if (left === 0) resolve();
    for (const task of tasks) if (task.unfinished === 0) start(task);
  });
}

/** Tells the dependents of a finished task, and gives those that wait for nothing more. */
function release({ vertex, step }: Task, tasks: readonly Task[]): Task[] {
  const ready: Task[] = [];
  for (const { from } of vertex.in) {
    const dependent = tasks[from.index] as Task;
    if (step.status !== "done") dependent.blocked = true;
    if (--dependent.unfinished === 0) ready.push(dependent);
  }
  return ready;
}

async function visit(task: Task, options: WalkerOptions): Promise<void> {
  const { cancellation, hooks } = options;
  let status: StepStatus = "skipped";
  let diagnostics = NONE;
  if (!task.blocked) {
    const before = hooks.run("beforeNode", () => eventOf(task.step));
    if (before !== undefined) await before;
    if (cancellation.isStopped()) return;
    try {
      diagnostics = await options.execute(task.vertex.value);
    } catch (thrown) {
      if (!(thrown instanceof Interrupted)) throw thrown;
    }
    status = hasErrors(diagnostics) ? "failed" : "done";
  }
  // After a stop the result is already made, and frozen.
  if (cancellation.isStopped()) return;
  task.step.status = status;
  task.diagnostics = diagnostics;
  const after = hooks.run("afterNode", () => ({ ...task.step, diagnostics }));
  if (after !== undefined) await after;
}

function eventOf({ id, kind, address, module, bookkeeping, wave }: Step): NodeEvent {
  return { id, kind, address, module, bookkeeping, wave };
}

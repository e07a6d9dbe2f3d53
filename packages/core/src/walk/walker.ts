import pLimit from "p-limit";
import { NONE } from "@tfwalk/hcl/compact";
import { hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Cancellation } from "../evaluation/cancellation";
import type { HookRunner } from "../evaluation/hook-runner";
import type { NodeEvent } from "../evaluation/hooks";
import { Interrupted } from "../evaluation/passes";
import type { Step, StepStatus } from "../evaluation/step";
import type { Digraph, Vertex } from "../graph/digraph";
import { byWaveAndName } from "../graph/waves";
import type { GraphNode } from "../nodes/capabilities";
import { ReadyQueue } from "./ready-queue";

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
  readonly node: GraphNode;
  readonly step: { -readonly [Key in keyof Step]: Step[Key] };
  diagnostics: readonly Diagnostic[];
}

/** Runs each vertex of an acyclic graph after its dependencies. A vertex takes a slot only once it is ready. */
export async function walkGraph(graph: Digraph<GraphNode>, options: WalkerOptions): Promise<Walked> {
  const tasks = graph.vertices.map(taskFor);
  await options.cancellation.until(runAll(new ReadyQueue(graph.vertices), tasks, options));
  const walked = { steps: new Array<Step>(), diagnostics: new Array<Diagnostic>() };
  byWaveAndName(graph).forEach(({ index }) => {
    const { step, diagnostics } = tasks[index] as Task;
    walked.steps.push(step);
    if (diagnostics.length > 0) for (const diagnostic of diagnostics) walked.diagnostics.push(diagnostic);
  });
  return walked;
}

function taskFor(vertex: Vertex<GraphNode>): Task {
  const { id, kind, address, module, bookkeeping = false } = vertex.value;
  const step = { id, kind, address, module, bookkeeping, wave: vertex.wave, status: "cancelled" as const };
  return { node: vertex.value, step, diagnostics: NONE };
}

/** Each slot takes ready vertices until there is none, so most vertices cost no promise at all. */
function runAll(queue: ReadyQueue<GraphNode>, tasks: readonly Task[], options: WalkerOptions): Promise<void> {
  const limit = pLimit(options.parallelism);
  let left = tasks.length;
  return new Promise((resolve, reject) => {
    const work = async (): Promise<void> => {
      for (let vertex = queue.take(); vertex !== undefined; vertex = queue.take()) {
        const task = tasks[vertex.index] as Task;
        const visiting = queue.isBlocked(vertex) ? finish(task, "skipped", NONE, options) : visit(task, options);
        if (visiting !== undefined) {
          if (!queue.isEmpty) openSlot();
          await visiting;
        }
        if (options.cancellation.isStopped()) return;
        queue.finish(vertex, task.step.status === "done");
        if (--left === 0) resolve();
      }
    };
    const openSlot = (): void => {
      if (limit.pendingCount === 0) limit(work).catch(reject);
    };
    if (left === 0) resolve();
    openSlot();
  });
}

function visit(task: Task, options: WalkerOptions): Promise<unknown> | undefined {
  const before = options.hooks.watchesNodes ? options.hooks.run("beforeNode", () => eventOf(task.step)) : undefined;
  return before === undefined ? execute(task, options) : before.then(() => execute(task, options));
}

function execute(task: Task, options: WalkerOptions): Promise<unknown> | undefined {
  if (options.cancellation.isStopped()) return undefined;

  try {
    const work = options.execute(task.node);
    return "then" in work
      ? work.then((found) => done(task, found, options), unlessInterrupted)
      : done(task, work, options);
  } catch (thrown) {
    unlessInterrupted(thrown);
    return undefined;
  }
}

function done(task: Task, found: readonly Diagnostic[], options: WalkerOptions): Promise<unknown> | undefined {
  return finish(task, hasErrors(found) ? "failed" : "done", found, options);
}

function unlessInterrupted(thrown: unknown): undefined {
  if (!(thrown instanceof Interrupted)) throw thrown;
}

function finish(
  task: Task,
  status: StepStatus,
  diagnostics: readonly Diagnostic[],
  { cancellation, hooks }: WalkerOptions,
): Promise<unknown> | undefined {
  // After a stop the result is already made, and frozen.
  if (cancellation.isStopped()) return undefined;
  task.step.status = status;
  task.diagnostics = diagnostics;
  return hooks.watchesNodes ? hooks.run("afterNode", () => ({ ...task.step, diagnostics })) : undefined;
}

function eventOf({ id, kind, address, module, bookkeeping, wave }: Step): NodeEvent {
  return { id, kind, address, module, bookkeeping, wave };
}

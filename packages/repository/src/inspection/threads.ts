import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Worker } from "node:worker_threads";
import type { Scan } from "../checkout/scan";
import { findDeployments } from "../deployments/candidates";
import type { DeploymentId } from "../deployments/deployment";
import type { Inspection, Inspector } from "./inspect";
import { takeShare, type Share } from "./round";
import { unpack } from "./transfer";

export interface ThreadOptions {
  /** The most threads that root modules spread over. The default depends on the processors and on how much there is to do. */
  readonly threads?: number | undefined;
}

/** A thread has to load the engine and the shared modules for itself, which less work than this would not repay. */
const MILLISECONDS_PER_THREAD = 1500;
/** How long the calling thread works alone before it estimates the rest. */
const TRIAL_MILLISECONDS = 500;
const MOST_THREADS = 8;

/** Finds and inspects the deployments under `top`. The calling thread works too. */
export async function inspectAll(
  inspector: Inspector,
  top: string,
  { threads }: ThreadOptions,
): Promise<{ found: Inspection[]; scan: Scan }> {
  const workers: Worker[] = [];
  // The build puts the worker beside every other file. Plain `variables` may hold what cannot be sent to it.
  const script = join(dirname(fileURLToPath(import.meta.url)), "roots-worker.js");
  const mayStart = inspector.job.settings.variables === undefined && existsSync(script);
  const inspect = async (ids: readonly DeploymentId[]): Promise<Inspection[]> => {
    const trial = threads === undefined ? tryFirst(inspector, ids) : { done: [], estimate: 0 };
    const rest = ids.slice(trial.done.length);
    const worthwhile = Math.min(availableParallelism(), MOST_THREADS, trial.estimate / MILLISECONDS_PER_THREAD);
    const wanted = mayStart ? Math.max(Math.floor(Math.min(threads ?? worthwhile, rest.length)) - 1, 0) : 0;
    while (workers.length < wanted) {
      const { Worker } = await import("node:worker_threads");
      workers.push(new Worker(script, { workerData: inspector.job }));
    }
    const shares = await shareOut(inspector, workers.slice(0, wanted), rest);
    return [...trial.done, ...shares.sort(([left], [right]) => left - right).map(([, inspection]) => inspection)];
  };
  try {
    return await findDeployments(inspector.checkout, top, inspector.survey?.earlier, inspect);
  } finally {
    for (const worker of workers) void worker.terminate();
  }
}

/** It does not wait for a worker that starts too late to take anything. */
function shareOut(inspector: Inspector, workers: readonly Worker[], ids: readonly DeploymentId[]): Promise<Share> {
  const round = { ids, next: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)) };
  return new Promise((done, fail) => {
    let all: Share = [];
    const take = (share: Share): void => {
      all = all.concat(share);
      if (all.length === ids.length) done(all);
    };
    for (const worker of workers) {
      worker.removeAllListeners("message").removeAllListeners("error");
      worker.on("error", fail).on("message", (packed) => take(unpack(packed) as Share));
      worker.postMessage(round);
    }
    take(takeShare(inspector, round));
  });
}

/** Inspects the first few alone. The earliest pay for the shared modules, so the estimate goes by the later half. */
function tryFirst(inspector: Inspector, ids: readonly DeploymentId[]): { done: Inspection[]; estimate: number } {
  const done: Inspection[] = [];
  const times = [performance.now()];
  for (const id of ids) {
    done.push(inspector.inspect(id));
    if ((times[times.push(performance.now()) - 1] ?? 0) - (times[0] ?? 0) > TRIAL_MILLISECONDS) break;
  }
  const later = times.slice(Math.floor(done.length / 2));
  const each = ((later.at(-1) ?? 0) - (later[0] ?? 0)) / Math.max(later.length - 1, 1);
  return { done, estimate: each * (ids.length - done.length) };
}

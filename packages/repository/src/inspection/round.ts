import type { DeploymentId } from "../deployments/deployment";
import type { Inspection, Inspector } from "./inspect";

/** Some deployments, of which each thread takes the next until none is left. */
export interface Round {
  readonly ids: readonly DeploymentId[];
  /** One shared number: the index of the next. */
  readonly next: Int32Array;
}

export type Share = (readonly [index: number, inspection: Inspection])[];

export function takeShare(inspector: Inspector, { ids, next }: Round): Share {
  const share: Share = [];
  for (;;) {
    const index = Atomics.add(next, 0, 1);
    const id = ids[index];
    if (id === undefined) return share;
    share.push([index, inspector.inspect(id)]);
  }
}

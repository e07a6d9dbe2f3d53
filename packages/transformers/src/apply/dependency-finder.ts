import { targetsOf, type Digraph } from "@tfwalk/core/graph/digraph";
import type { DraftVertex } from "@tfwalk/core/graph/draft";
import { foldBelow } from "@tfwalk/core/graph/fold";
import { selectableOf, type GraphNode, type GraphNodeStep } from "@tfwalk/core/nodes/capabilities";
import { groupSeenBy, type StepGroups } from "./step-groups";

type Hubs = Map<DraftVertex, DraftVertex | undefined>;

/**
 * Finds, among some steps, those of the resources that a step depends on. What a block depends on now is all that lies
 * below it in the graph of the plan, so junctions mirror that graph, and a long chain costs no more than its length.
 */
export class DependencyFinder {
  readonly #groups: StepGroups;
  readonly #planGraph: Digraph<GraphNode>;
  /** For each point of view, the hub of all the members at or below a vertex of the plan. */
  readonly #hubs = new Map<string, Hubs>();
  /** For each repeated module, whether a vertex of the plan has one of its resources at or below it. */
  readonly #leadsInto = new Map<string, Map<DraftVertex, boolean>>();

  constructor(groups: StepGroups, planGraph: Digraph<GraphNode>) {
    this.#groups = groups;
    this.#planGraph = planGraph;
  }

  hubsFor(step: GraphNodeStep): Set<DraftVertex> {
    const { stored, configured } = step.dependencies;
    const hubs = new Set<DraftVertex | undefined>();
    for (const block of stored) {
      if (block !== step.blockAddress && this.#groups.has(block))
        hubs.add(this.#groups.hubOf(groupSeenBy(step, block)));
    }
    const own = configured === "none" ? undefined : this.#planGraph.get(`${step.blockAddress} (expand)`);
    for (const { to } of own?.out ?? []) hubs.add(this.#atOrBelow(to, step, step.moduleInstance !== step.module));
    hubs.delete(undefined);
    return hubs as Set<DraftVertex>;
  }

  /** With `fromInstance`, the resources of the step's own module count only in the step's instance of it. */
  #atOrBelow(start: DraftVertex, step: GraphNodeStep, fromInstance: boolean): DraftVertex | undefined {
    const withRemoved = step.dependencies.configured === "declared-and-removed";
    const view = `${String(withRemoved)} ${fromInstance ? step.moduleInstance : ""}`;
    const hubs: Hubs = this.#hubs.get(view) ?? new Map<DraftVertex, DraftVertex | undefined>();
    this.#hubs.set(view, hubs);
    const isSkipped = ({ value }: DraftVertex): boolean => !withRemoved && selectableOf(value)?.instance !== undefined;
    // What cannot lead back into the module looks the same from all its instances, which then share its hub.
    const isShared = (vertex: DraftVertex): boolean => fromInstance && !this.#leads(vertex, step.module);
    return foldBelow(
      start,
      hubs,
      (vertex) => (isSkipped(vertex) || isShared(vertex) ? [] : targetsOf(vertex)),
      (vertex, below) => {
        if (isSkipped(vertex)) return undefined;
        if (isShared(vertex)) return this.#atOrBelow(vertex, step, false);
        const block = selectableOf(vertex.value)?.declaration;
        const group = block === undefined ? undefined : fromInstance ? groupSeenBy(step, block) : { block };
        return this.#groups.join([group && this.#groups.hubOf(group), ...below]);
      },
    );
  }

  #leads(start: DraftVertex, module: string): boolean {
    const known = this.#leadsInto.get(module) ?? new Map<DraftVertex, boolean>();
    this.#leadsInto.set(module, known);
    const isInside = ({ value }: DraftVertex): boolean => value.module === module && value.resourceType !== undefined;
    return foldBelow(start, known, targetsOf, (vertex, below) => isInside(vertex) || below.includes(true));
  }
}

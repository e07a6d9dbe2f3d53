import type { Digraph } from "@tfwalk/core/graph/digraph";
import type { DraftVertex } from "@tfwalk/core/graph/draft";
import { addJunction, isJunction, JUNCTION, type Explain } from "@tfwalk/core/graph/junction";
import { appendTo } from "@tfwalk/core/lists";
import type { GraphNode, GraphNodeStep } from "@tfwalk/core/nodes/capabilities";

/** `waits` where the asking step waits for the members, and `precedes` where they wait for it. */
export type Direction = "waits" | "precedes";

/** Which steps of one resource to take. */
export interface GroupKey {
  readonly block: string;
  /** Only those in this instance of their module. */
  readonly moduleInstance?: string | undefined;
}

/** Gives one vertex that stands for some steps of a resource: the only such step, or a junction. */
export class StepGroups {
  readonly #graph: Digraph<GraphNode>;
  readonly #direction: Direction;
  readonly #explain: Explain | undefined;
  readonly #members = new Map<string, DraftVertex[]>();
  readonly #hubs = new Map<string, DraftVertex | undefined>();

  constructor(graph: Digraph<GraphNode>, direction: Direction, explain?: Explain) {
    this.#graph = graph;
    this.#direction = direction;
    this.#explain = explain;
  }

  get isEmpty(): boolean {
    return this.#members.size === 0;
  }

  add(vertex: DraftVertex, block: string, moduleInstance: string): void {
    appendTo(this.#members, block, vertex);
    if (moduleInstance !== "") appendTo(this.#members, keyOf({ block, moduleInstance }), vertex);
  }

  has(block: string): boolean {
    return this.#members.has(block);
  }

  hubOf(group: GroupKey): DraftVertex | undefined {
    const key = keyOf(group);
    if (!this.#hubs.has(key)) this.#hubs.set(key, this.join(this.#members.get(key) ?? []));
    return this.#hubs.get(key);
  }

  /** One vertex for all of these, which are members or hubs. */
  join(parts: readonly (DraftVertex | undefined)[]): DraftVertex | undefined {
    const distinct = [...new Set(parts)].filter((part) => part !== undefined);
    if (distinct.length <= 1) return distinct[0];
    const hub = addJunction(this.#graph, this.#explain);
    for (const part of distinct) {
      if (this.#direction === "waits") this.#graph.link(hub, part, []);
      else this.#graph.link(part, hub, []);
    }
    return hub;
  }

  /** Orders `step` against all that `hub` stands for. */
  connect(step: DraftVertex, hub: DraftVertex): void {
    const [from, to] = this.#direction === "waits" ? [step, hub] : [hub, step];
    const reason = isJunction(hub.value) ? undefined : this.#explain?.(from.value, to.value);
    this.#graph.connect(from, to, reason ?? { kind: JUNCTION });
  }
}

function keyOf({ block, moduleInstance }: GroupKey): string {
  return moduleInstance === undefined || moduleInstance === "" ? block : `${block} in ${moduleInstance}`;
}

/** OpenTofu orders two instances of one module's resources only within one instance of that module. */
export function groupSeenBy(step: GraphNodeStep, block: string): GroupKey {
  const isBeside =
    step.module !== "" && block.startsWith(`${step.module}.`) && !block.startsWith("module.", step.module.length + 1);
  return { block, moduleInstance: isBeside ? step.moduleInstance : undefined };
}

import { usersOf, type Digraph } from "@tfwalk/core/graph/digraph";
import type { DraftVertex } from "@tfwalk/core/graph/draft";
import { isJunction, type Explain } from "@tfwalk/core/graph/junction";
import { isCreator, isDestroyer, isStep, type GraphNode, type GraphNodeStep } from "@tfwalk/core/nodes/capabilities";
import { DependencyFinder } from "./dependency-finder";
import { afterItsUser, afterWhatItUsed, delayedDestroy, destroyedBeforeReplacing } from "./order-reasons";
import { StepGroups, type Direction } from "./step-groups";

type StepVertex = DraftVertex & { readonly value: GraphNodeStep };

export interface EdgeSettings {
  /** Without it, no destroy is delayed. That is the graph in which OpenTofu looks for cycles between providers. */
  readonly delays: boolean;
  /** By the id of a destroy: the ids of all that it is ordered against for depending on them, in place of the usual. */
  readonly chosen?: ReadonlyMap<string, readonly string[]> | undefined;
}

/** Some steps, and the way that others are ordered against them. */
interface Family {
  readonly groups: StepGroups;
  readonly finder: DependencyFinder;
}

/** Adds the edges that order the destroys of a graph, among themselves and against creates and updates. */
export class DestroyEdges {
  readonly #graph: Digraph<GraphNode>;
  readonly #settings: EdgeSettings;
  readonly #creators: readonly StepVertex[];
  readonly #destroyers: readonly StepVertex[];
  readonly #earlyDestroys: Family;
  readonly #delayedDestroys: Family;
  readonly #laterDestroys: Family;
  readonly #laterChanges: Family;
  readonly #earlierChanges: Family;

  constructor(graph: Digraph<GraphNode>, planGraph: Digraph<GraphNode>, settings: EdgeSettings) {
    this.#graph = graph;
    this.#settings = settings;
    this.#creators = graph.vertices.filter((vertex): vertex is StepVertex => isCreator(vertex.value));
    this.#destroyers = graph.vertices.filter((vertex): vertex is StepVertex => isDestroyer(vertex.value));
    const family = (members: readonly StepVertex[], direction: Direction, explain: Explain): Family => {
      const groups = new StepGroups(graph, direction, explain);
      for (const vertex of members) groups.add(vertex, vertex.value.blockAddress, vertex.value.moduleInstance);
      return { groups, finder: new DependencyFinder(groups, planGraph) };
    };
    const changes = this.#creators.filter(isChange);
    const early = this.#destroyers.filter((vertex) => !this.#isDelayed(vertex));
    const delayed = this.#destroyers.filter((vertex) => this.#isDelayed(vertex));
    this.#earlyDestroys = family(early, "waits", afterWhatItUsed);
    this.#delayedDestroys = family(delayed, "precedes", delayedDestroy);
    this.#laterDestroys = family(this.#destroyers, "precedes", afterItsUser);
    this.#laterChanges = family(changes, "precedes", afterItsUser);
    this.#earlierChanges = family(changes, "waits", delayedDestroy);
  }

  add(): void {
    if (this.#destroyers.length === 0) return;
    const byInstance = new Map(this.#creators.map((vertex) => [vertex.value.address, vertex]));
    for (const creator of this.#creators.filter(isChange)) {
      order(creator, this.#earlyDestroys);
      order(creator, this.#delayedDestroys);
    }
    for (const destroyer of this.#destroyers) {
      const creator = byInstance.get(destroyer.value.address);
      if (creator !== undefined) this.#orderPair(creator, destroyer, destroyedBeforeReplacing);
      const chosen = this.#settings.chosen?.get(destroyer.id);
      if (chosen === undefined) {
        order(destroyer, this.#laterDestroys);
        order(destroyer, this.#isDelayed(destroyer) ? this.#earlierChanges : this.#laterChanges);
      }
      for (const id of chosen ?? []) this.#orderPair(this.#graph.get(id) as DraftVertex, destroyer, afterItsUser);
    }
  }

  /** The steps of all the resources that a destroyed object depends on. */
  dependenciesOf({ value }: DraftVertex): DraftVertex[] {
    if (!isStep(value)) return [];
    const found = new Set(
      [this.#laterDestroys, this.#laterChanges].flatMap(({ finder }) => [...finder.hubsFor(value)]),
    );
    for (const vertex of found) if (isJunction(vertex.value)) for (const user of usersOf(vertex)) found.add(user);
    return [...found].filter((vertex) => !isJunction(vertex.value));
  }

  #orderPair(step: DraftVertex, destroyer: DraftVertex, explain: Explain): void {
    if (isCreator(step.value) && this.#isDelayed(destroyer)) {
      this.#graph.connect(destroyer, step, delayedDestroy(destroyer.value, step.value));
    } else {
      this.#graph.connect(step, destroyer, explain(step.value, destroyer.value));
    }
  }

  #isDelayed({ value }: DraftVertex): boolean {
    return this.#settings.delays && isDestroyer(value) && value.delay !== undefined;
  }
}

function isChange({ value: { step } }: StepVertex): boolean {
  return step !== "no-op" && step !== "open";
}

function order(step: StepVertex, { groups, finder }: Family): void {
  if (!groups.isEmpty) for (const hub of finder.hubsFor(step.value)) groups.connect(step, hub);
}

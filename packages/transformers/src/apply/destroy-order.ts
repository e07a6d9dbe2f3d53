import { compareAddresses } from "@tfwalk/core/addresses/order";
import { componentsOf } from "@tfwalk/core/graph/components";
import { reach, type Digraph } from "@tfwalk/core/graph/digraph";
import type { Draft, DraftVertex } from "@tfwalk/core/graph/draft";
import type { ApplyOperation } from "@tfwalk/core/graph/operation";
import { isDestroyer, isStep, type GraphNode } from "@tfwalk/core/nodes/capabilities";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { limitExceeded } from "@tfwalk/hcl/limits";
import type { StandardTransformer } from "../standard";
import { DestroyEdges, type EdgeSettings } from "./destroy-edges";

/**
 * Orders the destroys. An object is destroyed before what it depends on is changed or destroyed, and before it is
 * replaced. `create_before_destroy` moves it after those creates and updates instead.
 */
export class DestroyOrderTransformer implements StandardTransformer {
  readonly name = "DestroyOrderTransformer";
  readonly #operation: ApplyOperation;

  constructor(operation: ApplyOperation) {
    this.#operation = operation;
  }

  transform(draft: Draft): readonly Diagnostic[] {
    const { kind, planGraph } = this.#operation;
    const chosen = kind === "apply" ? chooseBetweenProviders(draft, planGraph) : undefined;
    new DestroyEdges(draft.graph, planGraph, { delays: true, chosen }).add();
    return [];
  }
}

/**
 * A provider can be configured from a resource that is replaced, while its own resources are destroyed. OpenTofu then
 * leaves out each edge between steps of two providers that would close a cycle. This gives what is left, for each
 * destroy that could be on such a cycle.
 */
function chooseBetweenProviders(draft: Draft, planGraph: Digraph<GraphNode>): EdgeSettings["chosen"] {
  const providerOf = ({ value }: DraftVertex): GraphNode | undefined => draft.providers.get(value)?.node;
  const steps = draft.graph.vertices.filter(({ value }) => isStep(value));
  if (new Set(steps.map(providerOf)).size < 2 || !steps.some(({ value }) => isDestroyer(value))) return undefined;

  const whole = draft.graph.copy();
  const edges = new DestroyEdges(whole, planGraph, { delays: false });
  edges.add();
  const cyclic = componentsOf(whole.vertices).filter(({ length }) => length > 1);
  const destroyers = cyclic.flat().filter(({ value }) => isDestroyer(value));
  if (destroyers.length === 0) return undefined;

  let count = 0;
  const { vertices: limit } = draft.config.limits;
  const candidates = destroyers
    .sort((a, b) => compareAddresses(a.id, b.id))
    .map((destroyer) => {
      const all = edges.dependenciesOf(destroyer);
      if ((count += all.length) > limit) throw limitExceeded("vertices", limit, "The order between these providers");
      const isOwn = (step: DraftVertex): boolean => providerOf(step) === providerOf(destroyer);
      return { id: destroyer.id, own: all.filter(isOwn), others: all.filter((step) => !isOwn(step)) };
    });
  const chosen = new Map(candidates.map(({ id, own }) => [id, own.map((step) => step.id)]));
  const trial = draft.graph.copy();
  new DestroyEdges(trial, planGraph, { delays: false, chosen }).add();
  // OpenTofu tries the edges in a random order. Here those between two destroys, which matter most, come first.
  for (const amongDestroys of [true, false]) {
    for (const { id, others } of candidates) {
      const tried = others.filter(({ value }) => isDestroyer(value) === amongDestroys);
      const destroyer = trial.get(id) as DraftVertex;
      const below = reach(tried.length === 0 ? [] : [destroyer], "out");
      for (const step of tried.map((other) => trial.get(other.id) as DraftVertex)) {
        if (below.has(step)) continue;
        trial.connect(step, destroyer, { kind: "" });
        chosen.get(id)?.push(step.id);
      }
    }
  }
  return chosen;
}

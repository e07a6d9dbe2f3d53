import { contract } from "@tfwalk/core/graph/contract";
import { Digraph, hasUser, linksTo, reach } from "@tfwalk/core/graph/digraph";
import type { Draft, DraftVertex } from "@tfwalk/core/graph/draft";
import { isProvider, isProviderConsumer, isReferencer, selectableOf } from "@tfwalk/core/nodes/capabilities";
import { CloseNode } from "@tfwalk/core/nodes/close";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";

export class CloseEphemeralTransformer implements StandardTransformer {
  readonly name = "CloseEphemeralTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    for (const { resource, readers } of lastReaders(draft.graph.vertices.filter(isEphemeral))) {
      const { kind, module, range } = resource.value;
      // In an apply, the instances of one block are closed together.
      const closer = new CloseNode({ kind, module, range, address: selectableOf(resource.value)?.declaration ?? "" });
      const close = draft.graph.get(closer.id) ?? draft.addVertex(closer);
      const afterUse = { kind: "close", range, note: "An ephemeral resource stays open for all that depend on it." };
      for (const vertex of new Set([resource, ...readers])) draft.graph.connect(close, vertex, afterUse);
      const note = "Closing an ephemeral resource takes its providers.";
      for (const { to } of resource.out) {
        if (isProvider(to.value)) draft.graph.connect(close, to, { kind: "provider", range, note });
      }
    }
    return [];
  }
}

/**
 * For each resource, readers such that waiting for them is waiting for all that can read it, with far fewer edges.
 * The searches run on a graph of those alone, or each would cross the same long chains.
 */
function lastReaders(resources: readonly DraftVertex[]): { resource: DraftVertex; readers: DraftVertex[] }[] {
  const above = new Digraph<DraftVertex>();
  const copies = new Map([...reach(resources, "in")].map((vertex) => [vertex, above.add(vertex.id, vertex)]));
  for (const [vertex, copy] of copies) {
    for (const { from, because } of linksTo(vertex)) above.link(copies.get(from) ?? copy, copy, because);
  }
  const kept = above.vertices.filter(({ value }) => isEphemeral(value) || isLastReader(value));
  return contract(above, new Set(kept))
    .vertices.filter(({ value }) => isEphemeral(value))
    .map((start) => ({
      resource: start.value,
      readers: [...reach([start], "in")].map(({ value }) => value).filter(isLastReader),
    }));
}

function isEphemeral({ value }: DraftVertex): boolean {
  return value.kind === "ephemeral" && value.bookkeeping !== true && isProviderConsumer(value);
}

/** Every provider counts, since a direct edge decides what its own (close) waits for. */
function isLastReader(vertex: DraftVertex): boolean {
  const { value } = vertex;
  return isProvider(value) || (isReferencer(value) && !hasUser(vertex, isReferencer));
}

import { reach } from "@tfwalk/core/graph/digraph";
import type { Draft, DraftVertex } from "@tfwalk/core/graph/draft";
import { isReferencer } from "@tfwalk/core/nodes/capabilities";
import { CloseNode } from "@tfwalk/core/nodes/close";
import { ProviderNode } from "@tfwalk/core/nodes/provider";
import { ResourceNode } from "@tfwalk/core/nodes/resource";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";

export class CloseEphemeralTransformer implements StandardTransformer {
  readonly name = "CloseEphemeralTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    const resources = draft.graph.vertices.filter(
      ({ value }) => value instanceof ResourceNode && value.kind === "ephemeral",
    );
    // All are found first, so that no search has to cross the closing vertices.
    const closings = resources.map((resource) => ({ resource, readers: lastReaders(resource) }));
    for (const { resource, readers } of closings) {
      const { range } = resource.value;
      const close = draft.addVertex(new CloseNode(resource.value));
      const afterUse = { kind: "close", range, note: "An ephemeral resource stays open for all that depend on it." };
      for (const vertex of new Set([resource, ...readers])) draft.graph.connect(close, vertex, afterUse);
      const note = "Closing an ephemeral resource takes its providers.";
      for (const { to } of resource.out) {
        if (to.value instanceof ProviderNode) draft.graph.connect(close, to, { kind: "provider", range, note });
      }
    }
    return [];
  }
}

/**
 * Waiting for these is waiting for every vertex that can read the resource, with far fewer edges. No provider is left
 * out, since a direct edge decides what its own (close) waits for.
 */
function lastReaders(resource: DraftVertex): DraftVertex[] {
  const reads = ({ value }: DraftVertex): boolean => isReferencer(value);
  return [...reach([resource], "in")].filter(
    (vertex) => vertex.value instanceof ProviderNode || (reads(vertex) && !vertex.in.some(({ from }) => reads(from))),
  );
}

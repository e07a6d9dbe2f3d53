import type { Draft } from "@tfwalk/core/graph/draft";
import { rootNode } from "@tfwalk/core/nodes/close";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";

const reason = { kind: "root", note: "The walk ends when everything is done." };

export class RootTransformer implements StandardTransformer {
  readonly name = "RootTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    const last = draft.graph.vertices.filter((vertex) => vertex.inDegree === 0);
    const root = draft.addVertex(rootNode);
    for (const vertex of last) draft.graph.link(root, vertex, reason);
    return [];
  }
}

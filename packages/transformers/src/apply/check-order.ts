import { inModule } from "@tfwalk/core/addresses/instance";
import type { Draft } from "@tfwalk/core/graph/draft";
import { isCreator } from "@tfwalk/core/nodes/capabilities";
import { checkStartNode } from "@tfwalk/core/nodes/check";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { readsOwnData } from "../nodes/check";
import type { StandardTransformer } from "../standard";

const AFTER_CHANGES = { kind: "check", note: "The data source of a check is read after every create and update." };

/** A check looks at the result of an apply, so its own data source is read last. */
export class CheckOrderTransformer implements StandardTransformer {
  readonly name = "CheckOrderTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    const { graph } = draft;
    const reads = graph.vertices.flatMap((vertex) => {
      const check = isCreator(vertex.value) ? vertex.value.change.resource?.check : undefined;
      return check === undefined ? [] : { vertex, check: inModule(vertex.value.module, `check.${check} (expand)`) };
    });
    if (reads.length === 0) return [];
    const start = draft.addVertex(checkStartNode);
    for (const vertex of graph.vertices) {
      if (isCreator(vertex.value) && vertex.value.kind === "resource") graph.connect(start, vertex, AFTER_CHANGES);
    }
    for (const { vertex, check } of reads) {
      graph.connect(vertex, start, AFTER_CHANGES);
      graph.connect(draft.vertexOf(check), vertex, readsOwnData(vertex.value));
    }
    return [];
  }
}

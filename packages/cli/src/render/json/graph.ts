import type { Edge } from "@tfwalk/library/index";
import type { GraphRenderer } from "../graph/formats";
import { json, jsonDocument, jsonList } from "./document";

export const render: GraphRenderer = (graph, findings) =>
  jsonDocument(
    {
      nodes: jsonList(graph.nodeEntries(), ({ node: id, attributes }) => {
        const { kind, address, module, bookkeeping, wave, range } = attributes;
        return json({ id, kind, address, module, bookkeeping, wave, range });
      }),
      edges: jsonList(graph.edgeEntries(), ({ source: from, target: to, attributes: { reasons, cycle } }) =>
        json({ from, to, reasons: reasons.map(reasonShape), cycle }),
      ),
    },
    findings,
  );

export function reasonShape(reason: Edge["reasons"][number]): object {
  return { kind: reason.kind, function: reason.function, note: reason.note, range: reason.range };
}

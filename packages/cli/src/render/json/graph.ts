import type { EdgeReason, Range } from "@tfwalk/library/index";
import type { GraphRenderer } from "../graph/formats";
import { jsonDocument, jsonList, jsonRange, jsonText } from "./document";

// A graph has items by the hundred thousand, and templates write them faster than JSON.stringify does.

export const render: GraphRenderer = ({ nodes, edges }, findings) =>
  jsonDocument(
    {
      nodes: jsonList(
        nodes,
        ({ id, kind, address, module, bookkeeping, wave, range }) =>
          `{"id":${jsonText(id)},"kind":${jsonText(kind)},"address":${jsonText(address)},"module":${jsonText(module)},` +
          `"bookkeeping":${bookkeeping},"wave":${wave}${rangeMember(range)}}`,
      ),
      edges: jsonList(edges, edgeJson),
    },
    findings,
  );

export function edgeJson({
  from,
  to,
  reasons,
  cycle,
}: {
  from: string;
  to: string;
  reasons: readonly EdgeReason[];
  cycle?: true | undefined;
}): string {
  return `{"from":${jsonText(from)},"to":${jsonText(to)},"reasons":[${reasons.map(reasonJson).join()}]${cycle ? ',"cycle":true' : ""}}`;
}

function reasonJson({ kind, function: called, note, range }: EdgeReason): string {
  const calls = called === undefined ? "" : `,"function":${jsonText(called)}`;
  return `{"kind":${jsonText(kind)}${calls}${note === undefined ? "" : `,"note":${jsonText(note)}`}${rangeMember(range)}}`;
}

function rangeMember(range: Range | undefined): string {
  return range === undefined ? "" : `,"range":${jsonRange(range)}`;
}

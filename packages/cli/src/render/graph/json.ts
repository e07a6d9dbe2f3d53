import { commonJsonText, escaped, json, jsonDocument, jsonList } from "../json/document";
import { edgeJson, rangeMember } from "../json/edge";
import type { GraphRenderer } from "./formats";

// A graph has items by the hundred thousand, and templates write them faster than JSON.stringify does.

export const render: GraphRenderer = ({ nodes, edges }, findings, { allEdges }) =>
  jsonDocument(
    {
      reduced: [json(!allEdges)],
      nodes: jsonList(
        nodes,
        ({ id, kind, address, module, bookkeeping, wave, range, resourceType, action, replacement, assumed }) =>
          `{"id":"${escaped(id)}","kind":${commonJsonText(kind)},"address":"${escaped(address)}","module":${commonJsonText(module)}` +
          `${bookkeeping ? ',"bookkeeping":true,"wave":' : ',"bookkeeping":false,"wave":'}${wave}${resourceType === undefined ? "" : `,"resource_type":${commonJsonText(resourceType)}`}` +
          `${action === undefined ? "" : `,"action":"${action}"`}${replacement ? ',"replacement":true' : ""}${assumed ? ',"assumed":true' : ""}${rangeMember(range)}}`,
      ),
      edges: jsonList(edges, edgeJson),
    },
    findings,
  );

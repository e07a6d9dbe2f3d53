import type { SlicedListing } from "@tfwalk/library/own-process";
import type { Findings } from "../findings";
import { commonJsonText, escaped, json, jsonDocument, jsonList, type Pieces } from "../json/document";
import { edgeJson, rangeMember } from "../json/edge";

// A graph has items by the hundred thousand, and templates write them faster than JSON.stringify does.

export const render = (
  { nodes, edges }: SlicedListing,
  findings: Findings,
  { allEdges }: { readonly allEdges: boolean },
): Pieces =>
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

import type { Findings } from "../findings";
import type { Chain } from "../text/why";
import { json, jsonDocument, jsonList, type Pieces } from "./document";
import { edgeJson } from "./edge";

export function whyDocument(chain: Chain, findings: Findings): Pieces {
  return jsonDocument(
    {
      from: [json(chain.from)],
      to: [json(chain.to)],
      reversed: [json(chain.reversed)],
      edges: jsonList(chain.edges, edgeJson),
    },
    findings,
  );
}

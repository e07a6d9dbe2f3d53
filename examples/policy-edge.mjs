// A transformer: makes every resource wait for one that must come first, such as an audit trail.
// Usage: node policy-edge.mjs ADDRESS [DIR]
import { buildGraph, load } from "tfwalk";

function comesFirst(address) {
  return {
    name: "ComesFirstTransformer",
    transform(draft) {
      const [first] = draft.find(address);
      if (first === undefined) {
        return [{ severity: "error", summary: "Policy not met", detail: `The configuration has no ${address}.` }];
      }
      for (const node of draft.nodes()) {
        if (node.kind !== "resource" || node.address === first.address) continue;
        draft.connect(node, first, { kind: "policy", note: `${address} comes before every other resource.` });
      }
      return [];
    },
  };
}

const [address = "", directory] = process.argv.slice(2);
const { graph, diagnostics } = buildGraph(await load(directory), {
  transformers: (standard) => [...standard, comesFirst(address)],
});

// If the first resource needs another, the policy cannot hold, and the cycle is among these.
for (const { severity, summary, detail } of diagnostics) console.error(`${severity}: ${summary}\n${detail}`);
if (diagnostics.some(({ severity }) => severity === "error")) process.exit(1);

const resources = graph.mapNodes((_id, vertex) => vertex).filter(({ kind }) => kind === "resource");
for (const { wave, address } of resources.sort((a, b) => a.wave - b.wave)) console.log(`wave ${wave}: ${address}`);

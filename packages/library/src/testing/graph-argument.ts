import type { DependencyGraph } from "@tfwalk/core/graph/graph";

/** Tests are often untyped, and one that is handed the wrong thing must not pass for ever on nothing. */
export function checkGraph(received: unknown): DependencyGraph {
  if (!isGraph(received)) {
    throw new TypeError("Expected a graph, as in: const { graph } = buildGraph(await load(folder)).");
  }
  if (received.everyNode((_id, { kind }) => kind === "root")) {
    throw new Error("The graph is empty. If the configuration did not load, the diagnostics of buildGraph say why.");
  }
  return received;
}

// Not `instanceof`: a project may hold two copies of graphology.
function isGraph(received: unknown): received is DependencyGraph {
  return typeof received === "object" && received !== null && "everyNode" in received;
}

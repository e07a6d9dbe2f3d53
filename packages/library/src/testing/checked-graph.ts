import type { DependencyGraph } from "@tfwalk/core/graph/graph";
import { checkGraph } from "../arguments/graph";

/** A test that is handed the wrong thing must not pass for ever on nothing. */
export function checkedGraph(received: unknown): DependencyGraph {
  checkGraph(received);
  if (received.everyNode((_id, { kind }) => kind === "root")) {
    throw new Error("The graph is empty. If the configuration did not load, the diagnostics of buildGraph say why.");
  }
  return received;
}

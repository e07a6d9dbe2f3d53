import type { DependencyGraph } from "@tfwalk/library/index";

type EdgeAttributes = ReturnType<DependencyGraph["getEdgeAttributes"]>;

export const CYCLE_COLOR = "#d1242f";
export const FUNCTION_COLOR = "#8250df";

/** A vertex's name without `(expand)`, which says nothing. The other suffixes tell apart the vertices of one address. */
export function labelOf(id: string): string {
  return id.replace(/ \(expand(, input)?\)$/, "").replace(/ \(expand, reference\)$/, " (validation)");
}

/** The provider functions whose calls cause an edge. */
export function functionsOn({ reasons }: EdgeAttributes): string[] {
  const names = reasons.flatMap((reason) => reason.function ?? []);
  return names.length > 1 ? [...new Set(names)] : names;
}

export function verticesOnCycles(graph: DependencyGraph): ReadonlySet<string> {
  return new Set(graph.filterEdges((_, { cycle }) => cycle === true).flatMap((edge) => graph.extremities(edge)));
}

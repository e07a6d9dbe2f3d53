import type { Edge, GraphListing } from "@tfwalk/library/index";

export const CYCLE_COLOR = "#d1242f";
export const FUNCTION_COLOR = "#8250df";

/** A vertex's name without `(expand)`, which says nothing. The other suffixes tell apart the vertices of one address. */
export function labelOf(id: string): string {
  return id.replace(/ \(expand(, input)?\)$/, "").replace(/ \(expand, reference\)$/, " (validation)");
}

/** The provider functions whose calls cause an edge. */
export function functionsOn({ reasons }: Edge): string[] {
  const names = reasons.map((reason) => reason.function).filter((name) => name !== undefined);
  return names.length > 1 ? [...new Set(names)] : names;
}

export function verticesOnCycles({ edges }: GraphListing): ReadonlySet<string> {
  return new Set(edges.filter(({ cycle }) => cycle).map(({ from }) => from));
}

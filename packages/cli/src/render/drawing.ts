import type { Edge, GraphListing, VertexAttributes } from "@tfwalk/library/index";

export const CYCLE_COLOR = "#d1242f";
export const FUNCTION_COLOR = "#8250df";

/** A vertex's name without `(expand)`, which says nothing. The other suffixes tell apart the vertices of one address. */
export function labelOf(id: string): string {
  return id.replace(/ \(expand(, input)?\)$/, "").replace(/ \(expand, reference\)$/, " (validation)");
}

/** The background of each step of an apply that changes something. */
export const ACTION_COLORS: Partial<Record<NonNullable<VertexAttributes["action"]>, string>> = {
  create: "#d1f0d9",
  update: "#fff1b8",
  destroy: "#ffd7d5",
  forget: "#e6e6e6",
  read: "#d6ebff",
};

/** A vertex's label in a drawing. The name of a create, an update or a read does not say which it is. */
export function captionOf({ id, address, action, assumed }: GraphListing["nodes"][number]): string {
  return action === undefined || id !== address ? labelOf(id) : `${id} (${action}${assumed ? ", assumed" : ""})`;
}

/** The provider functions whose calls cause an edge. */
export function functionsOn({ reasons }: Edge): string[] {
  const names = reasons.map((reason) => reason.function).filter((name) => name !== undefined);
  return names.length > 1 ? [...new Set(names)] : names;
}

export function verticesOnCycles({ edges }: GraphListing): ReadonlySet<string> {
  return new Set(edges.filter(({ cycle }) => cycle).map(({ from }) => from));
}

import { withoutKeys } from "../instance-keys";
import { isCall } from "./folding";
import type { Graph, Vertex } from "./graph";

/** The vertices that a query finds, the best first. An address as it is written in a plan or in the source finds its block. */
export function matchesOf({ vertices }: Graph, query: string): Vertex[] {
  const entries = vertices.map((vertex) => ({ vertex, names: namesOf(vertex).map((name) => name.toLowerCase()) }));
  const asked = query.trim().toLowerCase();
  const holding = (text: string): Vertex[] => {
    const words = text.split(/\s+/);
    const rank = ({ names, vertex }: (typeof entries)[number]): number =>
      names.includes(text) ? 0 : names.some((name) => name.endsWith(text)) ? 1 : vertex.isMain ? 2 : 3;
    return entries
      .filter(({ names }) => words.every((word) => names.some((name) => name.includes(word))))
      .sort((a, b) => rank(a) - rank(b) || a.vertex.label.length - b.vertex.label.length)
      .map(({ vertex }) => vertex);
  };
  const bare = withoutKeys(asked);
  for (const text of new Set([asked, bare])) {
    const found = holding(text);
    if (found.length > 0) return found;
  }
  // What is left may be a reference that goes on into an attribute, such as `aws_vpc.main.id`.
  return entries
    .filter(({ vertex, names }) => vertex.kind !== "module" && names.some((name) => bare.startsWith(`${name}.`)))
    .map(({ vertex }) => vertex);
}

function namesOf({ label, alias, kind, module, needs }: Vertex): string[] {
  const names = [label, alias, withoutKeys(label), ...needs.filter(isCall).flatMap(({ functions }) => functions)];
  // A caller writes `module.vpc.id` for the output `id`.
  if (kind === "output" && module !== "") names.push(module + label.slice(`${module}.output`.length));
  return names.filter((name) => name !== "");
}

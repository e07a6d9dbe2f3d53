import { element, named } from "./dom";
import type { Vertex } from "./graph";
import { NOTHING, type Viewer } from "./state";

export function searchField(viewer: Viewer): HTMLInputElement {
  const field = named("Search", element("input", "search"));
  Object.assign(field, { type: "search", placeholder: "Search  /", spellcheck: false });
  const search = (): Vertex[] => {
    const query = field.value.trim().toLowerCase();
    const matches = query === "" ? [] : find(viewer.graph.vertices, query);
    viewer.select(query === "" ? NOTHING : { kind: "search", matches });
    return matches;
  };
  field.addEventListener("input", search);
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    const [best] = search();
    if (event.key === "ArrowDown") document.querySelector<HTMLElement>("aside .link")?.focus();
    else if (best !== undefined) viewer.reveal(best);
  });
  return field;
}

/** The vertices whose labels hold every word. Those that end with the query come first, then the shortest. */
function find(vertices: readonly Vertex[], query: string): Vertex[] {
  const words = query.split(/\s+/);
  return vertices
    .map((vertex) => ({
      vertex,
      text: `${vertex.kind === "provider" ? vertex.name : ""} ${vertex.label}`.toLowerCase(),
    }))
    .filter(({ text }) => words.every((word) => text.includes(word)))
    .sort((a, b) => Number(b.text.endsWith(query)) - Number(a.text.endsWith(query)) || a.text.length - b.text.length)
    .map(({ vertex }) => vertex);
}

import { element, named } from "./dom";
import type { Vertex } from "./graph";
import { matchesOf } from "./matches";
import { NOTHING, type Viewer } from "./state";

export function searchField(viewer: Viewer): HTMLInputElement {
  const field = named("Search", element("input", "search"));
  Object.assign(field, { type: "search", placeholder: "Search  /", spellcheck: false });
  const search = (): Vertex[] => {
    const query = field.value;
    const isEmpty = query.trim() === "";
    const matches = isEmpty ? [] : matchesOf(viewer.graph, query);
    viewer.select(isEmpty ? NOTHING : { kind: "search", query, matches });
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

import { withoutKeys } from "../instance-keys";
import { keyOf } from "./box";
import { cyclesAmong } from "./cycles";
import { verticesIn, type Graph, type Vertex } from "./graph";
import { matchesOf } from "./matches";
import type { Place } from "./place";
import { NOTHING, type Selection, type Viewer } from "./state";

// An address is the fragment of the page's URL. It names things by their labels, so it outlives a new build of the page.

type Field = [name: string, value: string];

export function addressOf(place: Place, selection: Selection): string {
  const fields = [...placeFields(place), ...selectionFields(selection)].filter(([, value]) => value !== "");
  return `#${new URLSearchParams(fields).toString()}`;
}

function placeFields(place: Place): Field[] {
  switch (place.kind) {
    case "module":
      return [
        ["module", place.module],
        ["steps", place.allSteps ? "all" : ""],
        ["only", place.only ?? ""],
        ...place.groups.map((key): Field => ["group", key]),
      ];
    case "neighbours":
      return [["around", place.vertex.label]];
    case "cycle":
      return [["cycle", place.cycle.members[0]?.label ?? ""]];
    case "function":
      return [["function", place.name]];
  }
}

function selectionFields(selection: Selection): Field[] {
  switch (selection.kind) {
    case "none":
    case "missing":
      return [];
    case "vertex":
      return [["select", selection.vertex.label]];
    case "need":
      return [selection.from, selection.to].map(({ label }) => ["why", label]);
    case "arrow":
      return [selection.arrow.from, selection.arrow.to].map((box) => ["arrow", keyOf(box)]);
    case "group":
      return [["list", keyOf(selection.box)]];
    case "wave":
      return [["wave", String(selection.wave)]];
    case "search":
      return [["search", selection.query]];
  }
}

/** Gives the name of what is missing where the graph has no such place. */
export function placeAt(graph: Graph, address: string): Place | string {
  const fields = new URLSearchParams(address.slice(1));
  const [around, member, name] = [fields.get("around"), fields.get("cycle"), fields.get("function")];
  if (around !== null)
    return labelled(graph, around).map((vertex) => ({ kind: "neighbours", vertex }) as const)[0] ?? around;
  if (member !== null) {
    const [cycle] = cyclesAmong(labelled(graph, member));
    return cycle === undefined ? `A cycle through ${member}` : { kind: "cycle", cycle };
  }
  if (name !== null) {
    const isCalled = graph.vertices.some(({ needs }) => needs.some(({ functions }) => functions.includes(name)));
    return isCalled ? { kind: "function", name } : name;
  }
  const module = fields.get("module") ?? "";
  if (module !== "" && verticesIn(graph, module).length === 0) return module;
  const only = fields.get("only") ?? undefined;
  return { kind: "module", module, allSteps: fields.get("steps") === "all", only, groups: fields.getAll("group") };
}

export function selectionAt({ graph, scope, arrows }: Viewer, address: string): Selection {
  const fields = new URLSearchParams(address.slice(1));
  const labels = [...fields.getAll("select"), ...fields.getAll("why")];
  const missing = labels.find((label) => labelled(graph, label).length === 0);
  if (missing !== undefined) return { kind: "missing", name: missing };
  const [from, to] = labels.flatMap((label) => labelled(graph, label));
  if (from !== undefined) return to === undefined ? { kind: "vertex", vertex: from } : { kind: "need", from, to };

  const [start, end] = fields.getAll("arrow");
  const arrow = arrows.find((one) => keyOf(one.from) === start && keyOf(one.to) === end);
  if (start !== undefined)
    return arrow ? { kind: "arrow", arrow } : { kind: "missing", name: `The arrow from ${start}` };
  const box = [...scope.boxes, ...scope.margin].find((one) => keyOf(one) === fields.get("list"));
  if (box !== undefined) return { kind: "group", box };
  const [wave, query] = [Number(fields.get("wave")), fields.get("search")];
  if (Number.isInteger(wave) && wave >= 1 && wave <= graph.lastWave) return { kind: "wave", wave };
  return query ? { kind: "search", query, matches: matchesOf(graph, query) } : NOTHING;
}

function labelled({ vertices }: Graph, label: string): Vertex[] {
  const exact = vertices.filter((vertex) => vertex.label === label);
  // A plan names instances, and the graph of a configuration has only their blocks.
  const block = withoutKeys(label);
  return exact.length > 0 ? exact : vertices.filter((vertex) => vertex.label === block);
}

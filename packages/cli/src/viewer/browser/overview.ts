import { actionSign, tallyActions } from "./actions";
import { cyclesAmong, type Cycle } from "./cycles";
import { breakable, button, element, type Content } from "./dom";
import { isCall } from "./folding";
import { pathOf, type Edge } from "./graph";
import { byInterest, section, vertexSection } from "./lists";
import { kindOf } from "./names";
import type { Place } from "./place";
import { pathCard } from "./reasons";
import { kindDot } from "./shapes";
import type { Viewer } from "./state";
import { count, nounOf } from "./words";

const KEYS = [
  ["/", "Search"],
  ["← ↑ → ↓", "Move between boxes"],
  ["Enter", "Select or open"],
  ["d", "Go to the details"],
  ["Backspace", "Go up"],
  ["[ ]", "Step through the waves"],
  ["+ − 0", "Zoom, and fit"],
  ["Esc", "Select nothing"],
] as const;

/** What the panel shows while nothing is selected. */
export function overview(viewer: Viewer): Content[] {
  const { place, scope } = viewer;
  const heading = element("h2", "", breakable(scope.trail.at(-1)?.title ?? ""));
  if (place.kind === "cycle") return [heading, ...cycleSections(viewer, place.cycle)];
  const calls = scope.vertices.flatMap(({ needs }) => needs.filter(isCall));
  if (place.kind === "function") {
    const own = calls.filter(({ functions }) => functions.includes(place.name));
    return [heading, section("Calls", own, (edge) => [pathCard(viewer, [edge])], "call")];
  }
  const keys = KEYS.flatMap(([key, effect]) => [element("dt", "", element("kbd", "", key)), element("dd", "", effect)]);
  return [
    heading,
    scope.boxes.length > 0
      ? ""
      : element("p", "remark", viewer.graph.isChange ? "No change is known here." : "Nothing is declared here."),
    census(viewer),
    ...sectionsOf(viewer, calls).filter((made) => made.querySelector("li") !== null),
    element("h3", "", "Keys"),
    element("dl", "keys", ...keys),
  ];
}

function sectionsOf(viewer: Viewer, calls: readonly Edge[]): HTMLElement[] {
  const { graph, scope } = viewer;
  const row = (title: string, place: Place, remark: string): Content[] => [
    button("link", () => viewer.enter(place), breakable(title)),
    element("span", "remark", remark),
  ];
  const cycleRow = (cycle: Cycle): Content[] =>
    row(
      `Cycle through ${cycle.members[0]?.label ?? ""}`,
      { kind: "cycle", cycle },
      count(cycle.members.length, "node"),
    );
  const functions = [
    ...Map.groupBy(
      calls.flatMap((edge) => edge.functions),
      (name) => name,
    ),
  ];
  return [
    section("Cycles", cyclesAmong(scope.vertices), cycleRow, "cycle"),
    section(
      "Provider functions",
      functions,
      ([name, same]) => row(name, { kind: "function", name }, count(same.length, "call")),
      "call",
    ),
    vertexSection(viewer, "Needs from outside", scope.outside.needs.toSorted(byInterest), "needed"),
    vertexSection(viewer, "Needed outside by", scope.outside.neededBy.toSorted(byInterest), "needing"),
    section("Notices", graph.notices, (notice) => [element("span", "notice", notice)]),
  ];
}

function cycleSections(viewer: Viewer, { steps, members }: Cycle): Content[] {
  const others = members.slice(steps.length);
  return [
    section("Steps", steps, (edge, at) => [pathCard(viewer, [edge], `Step ${at + 1}`)], "cycle"),
    others.length === 0 ? "" : vertexSection(viewer, "On loops that overlap it", others, "cycle"),
  ];
}

/** How many there are of each action or kind. It is also the key to the colours, and each kind opens by itself. */
function census(viewer: Viewer): HTMLElement {
  const { graph, scope, place } = viewer;
  if (graph.isChange) {
    const entries = tallyActions(scope.vertices).map(([action, amount]) =>
      element("span", "", actionSign(action), `${amount} ${action}`),
    );
    return element("div", "census", ...entries);
  }
  const depth = pathOf(scope.viewpoint).length;
  const own = scope.vertices.filter(({ path }) => path.length <= depth);
  const modules = new Set(scope.vertices.flatMap(({ path }) => path[depth] ?? []));
  const kinds = Array.from(Map.groupBy(own, kindOf), ([kind, same]) => ({
    kind,
    amount: same.length,
    rank: same[0]?.isMain ? 0 : 2,
  }));
  const entries = [...kinds, { kind: "module", amount: modules.size, rank: 1 }]
    .filter(({ kind, amount }) => amount > 0 && (kind !== "order" || amount === scope.vertices.length))
    .sort((a, b) => a.rank - b.rank || b.amount - a.amount);
  const isWholeModule = place.kind === "module" && place.only === undefined && place.groups.length === 0;
  return element(
    "div",
    "census",
    ...entries.map(({ kind, amount }) => {
      const content = [kindDot(kind), count(amount, nounOf(kind))];
      return isWholeModule
        ? button("", () => viewer.enter({ ...place, only: kind }), ...content)
        : element("span", "", ...content);
    }),
  );
}

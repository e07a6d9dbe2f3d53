import type { ReasonRow, SourceLine } from "../data";
import { element } from "./dom";
import type { Edge } from "./graph";
import { vertexLink } from "./lists";
import type { Viewer } from "./state";
import { count } from "./words";

const REASONS_SHOWN = 20;
const STEPS_SHOWN = 50;

/** A path, with the source lines that cause each of its edges. Its names are whole, since it may cross modules. */
export function pathCard(viewer: Viewer, path: readonly Edge[], heading = ""): HTMLElement {
  const start = path.slice(0, 1).map(({ from }) => vertexLink(viewer, from, ""));
  const steps = path
    .slice(0, STEPS_SHOWN)
    .flatMap(({ to, reasons, cycle }, at) => [
      element("div", cycle ? "verb cycle" : "verb", at > 0 ? "which needs" : cycle ? "needs, in a cycle," : "needs"),
      vertexLink(viewer, to, ""),
      ...reasons.slice(0, REASONS_SHOWN).map(reasonCard),
      reasons.length > REASONS_SHOWN
        ? element("p", "remark", `and ${count(reasons.length - REASONS_SHOWN, "more reason")}`)
        : "",
    ]);
  const rest = path.slice(STEPS_SHOWN);
  const end = rest
    .slice(-1)
    .flatMap(({ to }) => [
      element("div", "verb", `which needs, in ${count(rest.length, "more step")},`),
      vertexLink(viewer, to, ""),
    ]);
  return element("div", "path", heading && element("div", "step", heading), ...start, ...steps, ...end);
}

export function placeOf({ file, line }: SourceLine): string {
  return file && `${file}:${line}`;
}

function reasonCard(reason: ReasonRow): HTMLElement {
  const { kind, note, text, start, length } = reason;
  const heading = element("div", "origin", element("span", "kind", kind), element("span", "place", placeOf(reason)));
  const marked = element("mark", "", text.slice(start, start + length));
  return element(
    "div",
    reason.function === "" ? "reason" : "reason call",
    heading,
    text && element("code", "", text.slice(0, start), marked, text.slice(start + length)),
    note && element("p", "remark", note),
  );
}

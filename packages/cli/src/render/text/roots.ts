import type { RootLink, RootsResult } from "@tfwalk/library/index";
import { styled, type Line } from "../../io/line";
import { abridged, count, groupBy, heading, place, sections } from "./layout";

const SHOWN_OUTPUTS = 4;

export function orderLines({ graph, waves, links }: RootsResult, full: boolean): Iterable<Line> {
  const linksOf = groupBy(links, ({ from }) => from);
  const deploymentLines = (name: string): Line[] => {
    const { directory } = graph.getNodeAttributes(name);
    const own = linksOf.get(name) ?? [];
    return [
      [`  ${name}`, name === directory ? "" : styled("dim", `  ${directory}`)],
      ...own.map((link) => linkLine(link, full)),
    ];
  };
  return sections([
    ...waves.map((names, index) => [heading(`Wave ${index + 1}`), ...names.flatMap(deploymentLines)]),
    [`${count(graph.order, "deployment")} in ${count(waves.length, "wave")}, with ${count(links.length, "link")}.`],
  ]);
}

function linkLine({ to, subject, outputs, certain, range }: RootLink, full: boolean): Line {
  const reads = outputs.length === 0 ? "" : `, for ${abridged(outputs, full ? Infinity : SHOWN_OUTPUTS)}`;
  return [
    `    ${certain ? "after" : "probably after"} ${to}  `,
    styled("cyan", `${place(range)}: `),
    styled("dim", subject + reads),
  ];
}

import { warning, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { compareText } from "@tfwalk/hcl/values/text";
import { Checkout } from "../checkout/checkout";
import { declarationsIn } from "../deployments/declarations";
import { Inspector } from "../inspection/inspect";
import { Quotes } from "../inspection/quotes";
import {
  distinctGaps,
  inspectRepository,
  noDeployments,
  openRepository,
  type RepositoryOptions,
} from "../inspection/repository";
import { Matcher, type Match } from "../links/match";
import { missingOutputs, unmatchedGap } from "../links/reports";
import { orderDeployments, type Ordering, type RootGraph, type RootLink } from "./order";
import { absentSubmodules, sparseListing } from "./partial-checkout";

export interface RootsResult {
  readonly graph: RootGraph;
  /** The names of the deployments, in the order to apply them. Those of one wave may run together. */
  readonly waves: readonly (readonly string[])[];
  /** Those to a deployment outside the folder that was searched are here, but not in the graph. */
  readonly links: readonly RootLink[];
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}

/** The deployments under a folder, with the links between them, in order. */
export async function listRoots(name: string, { threads, ...settings }: RepositoryOptions): Promise<RootsResult> {
  const folder = openRepository(name, settings);
  if (folder.failure !== undefined)
    return { ...(await orderDeployments([], [])), diagnostics: [folder.failure], gaps: [] };
  const listing = sparseListing(new Checkout(folder.directory, folder.files, settings));
  const inspector = new Inspector({ directory: folder.directory, settings, listing }, folder.files);
  const { checkout } = inspector;
  const { inside, all, scan } = await inspectRepository(inspector, { threads });
  const [matcher, quotes] = [new Matcher(all), new Quotes(checkout)];
  const [links, gaps, diagnostics] = [new Array<RootLink>(), new Array<Gap>(), new Array<Diagnostic>()];
  // A deployment elsewhere can stand between two that are here, so all of them are ordered.
  const isInside = new Set(inside);
  for (const consumer of all) {
    const { id, profile, failure } = consumer;
    for (const need of profile.needs) {
      const matches = matcher.matchesOf(consumer, need);
      links.push(...matches.flatMap(linkOf).map((link) => quotes.of(link, id)));
      if (!isInside.has(consumer)) continue;
      gaps.push(...unmatchedGap(consumer, need, matches, checkout).map((gap) => quotes.of(gap, id)));
      diagnostics.push(...missingOutputs(need, matches, checkout).map((each) => quotes.of(each, id)));
    }
    if (!isInside.has(consumer)) continue;
    gaps.push(...consumer.gaps);
    if (failure !== undefined)
      diagnostics.push(warning("Root module does not load", `${id.name} may have links that are not seen. ${failure}`));
  }
  const ordered = await orderDeployments(
    all.map(({ deployment }) => deployment),
    links,
  );
  const names = new Set(inside.map(({ id }) => id.name));
  return {
    ...narrowed(ordered, names),
    diagnostics: [
      ...declarationsIn(checkout).diagnostics,
      ...scan.diagnostics,
      ...(inside.length === 0 ? noDeployments(name, checkout) : []),
      ...ordered.diagnostics,
      ...diagnostics,
    ],
    gaps: distinctGaps([...absentSubmodules(checkout), ...gaps]),
  };
}

function linkOf({ consumer, producer, need, certainty }: Match): RootLink[] {
  if (certainty === "possible" || producer === consumer) return [];
  const { kind, subject, range, reads } = need;
  const outputs = [...new Set(reads.flatMap(({ output }) => output ?? []))].sort(compareText);
  return [
    { from: consumer.id.name, to: producer.id.name, kind, subject, outputs, certain: certainty === "certain", range },
  ];
}

function narrowed(
  { graph, waves, links }: Ordering,
  names: ReadonlySet<string>,
): Pick<RootsResult, "graph" | "waves" | "links"> {
  for (const name of graph.nodes()) if (!names.has(name)) graph.dropNode(name);
  const kept = waves.map((wave) => wave.filter((name) => names.has(name))).filter(({ length }) => length > 0);
  for (const [index, wave] of kept.entries()) for (const name of wave) graph.setNodeAttribute(name, "wave", index + 1);
  return { graph, waves: kept, links: links.filter(({ from }) => names.has(from)) };
}

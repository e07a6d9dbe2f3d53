import { listRoots, type GraphListing, type RootsResult } from "@tfwalk/library/index";
import { chooseFormat } from "../arguments/format";
import type { Command } from "../command";
import { graphFormats } from "../render/graph/formats";
import { orderDocument } from "../render/json/roots";
import { gapLines } from "../render/text/gaps";
import { sections } from "../render/text/layout";
import { orderLines } from "../render/text/roots";
import { exitStatus } from "../render/findings";
import { gather, printDiagnostics } from "../session/findings";
import { repositoryOptions } from "../session/load";
import { GUESS } from "../viewer/guess";

export const run: Command = async (invocation) => {
  const { flags, directory, stdout, timings } = invocation;
  const format = chooseFormat(flags, ["text", ...graphFormats.keys()]);
  const result = await listRoots(directory, repositoryOptions(invocation));
  timings.lap("roots");
  const findings = gather(flags, result);
  if (format === "json") {
    await stdout.write(orderDocument(result, findings));
    return exitStatus(findings);
  }
  const drawing = await graphFormats.get(format)?.();
  if (result.graph.order > 0) {
    const full = flags.has("full");
    // The viewer holds every link, and draws the implied ones on request.
    const options = { allEdges: format !== "html", page: { directory, subject: "roots" } } as const;
    if (drawing === undefined) await stdout.print(sections([orderLines(result, full), gapLines(findings.gaps, full)]));
    else await stdout.write(drawing.render(listingOf(result), findings, options));
  }
  await printDiagnostics(invocation, findings);
  return exitStatus(findings);
};

function listingOf({ graph }: RootsResult): GraphListing {
  return {
    nodes: graph.mapNodes((id, { wave }) => ({
      id,
      kind: "deployment",
      address: id,
      module: "",
      bookkeeping: false,
      wave,
    })),
    edges: graph.mapEdges((_key, { links, cycle }, from, to) => ({
      from,
      to,
      cycle,
      reasons: links.map(({ kind, certain, range }) => ({
        kind,
        range,
        note: certain ? undefined : GUESS,
      })),
    })),
  };
}

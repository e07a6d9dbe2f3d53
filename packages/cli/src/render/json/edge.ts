import type { EdgeReason, Range } from "@tfwalk/library/index";
import { commonJsonText, escaped, jsonRange, jsonText, remembering } from "./document";

export function edgeJson({
  from,
  to,
  reasons,
  cycle,
}: {
  from: string;
  to: string;
  reasons: readonly EdgeReason[];
  cycle?: true | undefined;
}): string {
  const listed = reasons.length === 1 ? reasonJson(reasons[0] as EdgeReason) : reasons.map(reasonJson).join();
  return `{"from":"${escaped(from)}","to":"${escaped(to)}","reasons":[${listed}${cycle ? '],"cycle":true}' : "]}"}`;
}

// Joining gives a flat string, which is quicker to copy into each line than one that is made of pieces.
const kindMember = remembering((kind: string) => ['{"kind":', jsonText(kind)].join(""));
const noteMember = remembering((note: string) => [',"note":', jsonText(note)].join(""));
/** The calls of one module share its ranges. */
const sharedRangeMember = remembering((range: Range) => [',"range":', jsonRange(range)].join(""));

function reasonJson({ kind, function: called, note, range }: EdgeReason): string {
  const start = called === undefined ? kindMember(kind) : `${kindMember(kind)},"function":${commonJsonText(called)}`;
  if (note === undefined) return `${start}${rangeMember(range)}}`;
  // A reason with a note mostly stands on many edges.
  return `${start}${noteMember(note)}${range === undefined ? "" : sharedRangeMember(range)}}`;
}

export function rangeMember(range: Range | undefined): string {
  if (range === undefined) return "";
  // Only a called module's files have a folder in their names.
  return range.filename.includes("/") ? sharedRangeMember(range) : `,"range":${jsonRange(range)}`;
}

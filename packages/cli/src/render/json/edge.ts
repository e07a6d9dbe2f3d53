import type { EdgeReason, Range } from "@tfwalk/library/index";
import { jsonRange, jsonText } from "./document";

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
  return `{"from":${jsonText(from)},"to":${jsonText(to)},"reasons":[${reasons.map(reasonJson).join()}]${cycle ? ',"cycle":true' : ""}}`;
}

function reasonJson({ kind, function: called, note, range }: EdgeReason): string {
  const calls = called === undefined ? "" : `,"function":${jsonText(called)}`;
  return `{"kind":${jsonText(kind)}${calls}${note === undefined ? "" : `,"note":${jsonText(note)}`}${rangeMember(range)}}`;
}

export function rangeMember(range: Range | undefined): string {
  return range === undefined ? "" : `,"range":${jsonRange(range)}`;
}

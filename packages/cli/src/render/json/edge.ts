import type { EdgeReason, Range } from "@tfwalk/library/index";
import { commonJsonText, jsonRange, jsonText } from "./document";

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
  return `{"from":${jsonText(from)},"to":${jsonText(to)},"reasons":[${listed}]${cycle ? ',"cycle":true' : ""}}`;
}

function reasonJson({ kind, function: called, note, range }: EdgeReason): string {
  const calls = called === undefined ? "" : `,"function":${jsonText(called)}`;
  return `{"kind":${commonJsonText(kind)}${calls}${note === undefined ? "" : `,"note":${commonJsonText(note)}`}${rangeMember(range)}}`;
}

export function rangeMember(range: Range | undefined): string {
  return range === undefined ? "" : `,"range":${jsonRange(range)}`;
}

import { asFolder } from "@tfwalk/core/files/within";
import { scanRepository } from "../checkout/scan";
import { realPathOf } from "../files/paths";
import type { Change } from "../git/changes";
import type { Survey } from "./survey";

/** The changes that a tool which packs a folder would meet by following the links anywhere inside it. */
export function changesBehindLinks({ checkout, changes }: Survey, folder: string): Change[] {
  const { links } = scanRepository(checkout);
  if (links.size === 0) return [];
  const start = realPathOf(checkout.files, folder);
  const reached = new Set([start]);
  // A set visits what is added to it on the way.
  for (const prefix of reached) {
    const inside = asFolder(prefix);
    for (const [link, real] of links) if (link.startsWith(inside)) reached.add(real);
  }
  reached.delete(start);
  return [...reached].flatMap((real) => [...changes.covering(real), ...changes.inside(real)]);
}

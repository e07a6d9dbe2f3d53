import path from "node:path";
import { ValueError } from "../diagnostics/failure";
import type { CallContext } from "./define";
import { parseGlob, type Segment } from "./glob-pattern";

/** A look at the disk takes about as long as this many steps. That also ends a walk round linked folders. */
const STEPS_PER_LOOK = 20;

/** The absolute paths of the regular files that match. Only folders that the pattern can reach are listed. */
export function findFiles(pattern: string, context: CallContext): string[] {
  const { files, directory } = context.environment;
  const found = new Set<string>();
  const kindOf = (place: string): string | undefined => {
    context.spend(STEPS_PER_LOOK);
    return orNothing(() => files.status(place))?.kind;
  };
  const namesIn = (place: string): readonly string[] =>
    kindOf(place) === "directory" ? (orNothing(() => files.list(place)) ?? []) : [];

  function advance(places: Set<string>, segment: Segment): Set<string> {
    if (segment.kind === "name") return new Set([...places].map((place) => path.join(place, segment.name)));
    const reached = new Set(segment.kind === "any-depth" ? places : []);
    // A set's iterator also visits what is added on the way.
    for (const place of segment.kind === "any-depth" ? reached : places) {
      for (const name of namesIn(place)) {
        context.spend(1);
        if (segment.kind === "any-depth" || segment.matches(name)) reached.add(path.join(place, name));
      }
    }
    return reached;
  }

  const { root } = path.parse(pattern);
  for (const segments of parseGlob(pattern.slice(root.length), context)) {
    for (const place of segments.reduce(advance, new Set([path.resolve(directory, root)]))) {
      if (kindOf(place) === "file") found.add(place);
    }
  }
  return [...found];
}

/** OpenTofu passes over what it cannot read. */
function orNothing<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (failure) {
    if (failure instanceof ValueError) return undefined;
    throw failure;
  }
}

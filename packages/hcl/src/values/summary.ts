import { NO_MARKS, type Marks } from "./marks";
import { joinOrigins, type Origin } from "./origin";
import type { Type } from "./type";

/** What every value knows of itself and its parts, so that nothing has to walk a value to learn it. */
export interface Summary {
  readonly type: Type;
  /** The marks on this value itself. */
  readonly marks: Marks;
  /** Its own marks and those of all its parts. */
  readonly deepMarks: Marks;
  readonly whollyKnown: boolean;
  /** Where its unknown parts came from. */
  readonly origin: Origin | undefined;
  /** About the bytes that it takes to write it out. A shared part counts each time that it appears. */
  readonly size: number;
  readonly depth: number;
}

export interface CollectionSummary extends Summary {
  /** The marks of its parts, without its own. */
  readonly partMarks: Marks;
}

/** What each value adds to `size`, besides its text. */
export const PART_SIZE = 8;

/** An array or a map. */
interface Parts {
  forEach(visit: (part: Summary, key: string | number) => void): void;
}

// The totals of the collection that is being made. Keeping them here spares each collection a closure.
let partMarks = NO_MARKS;
let whollyKnown = true;
let origin: Origin | undefined;
let size = 0;
let depth = 0;

/** Fills in the summary of a new collection. With `like`, which has the same parts, nothing is counted again. */
export function summarise(
  made: { -readonly [Key in Exclude<keyof CollectionSummary, "type">]: CollectionSummary[Key] },
  parts: Parts,
  marks: Marks,
  like: CollectionSummary | undefined,
): void {
  if (like === undefined) {
    partMarks = NO_MARKS;
    whollyKnown = true;
    origin = undefined;
    size = PART_SIZE;
    depth = 1;
    parts.forEach(count);
  } else ({ partMarks, whollyKnown, origin, size, depth } = like);
  made.marks = marks;
  made.partMarks = partMarks;
  made.deepMarks = marks | partMarks;
  made.whollyKnown = whollyKnown;
  made.origin = origin;
  made.size = size;
  made.depth = depth;
}

function count(part: Summary, key: string | number): void {
  partMarks |= part.deepMarks;
  size += typeof key === "string" ? part.size + key.length : part.size;
  if (part.depth >= depth) depth = part.depth + 1;
  if (part.whollyKnown) return;
  whollyKnown = false;
  origin = joinOrigins(origin, part.origin);
}

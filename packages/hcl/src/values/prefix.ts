import { lazy } from "../lazy";
import { normalise } from "./text";

const MAX_PREFIX = 128;
const graphemes = lazy(() => new Intl.Segmenter());

/** The last character may yet combine with what follows it, unless it is punctuation or a space. */
export function stablePrefix(text: string): string {
  const start = normalise(text).slice(0, MAX_PREFIX);
  if (/[-_:;/\\,.(){}[\]|?!~ \t@#$%^&*+"']$/.test(start)) return start;
  if (/^[ -~]*$/.test(start)) return start.slice(0, -1);
  return start.slice(
    0,
    graphemes()
      .segment(start)
      .containing(start.length - 1)?.index,
  );
}

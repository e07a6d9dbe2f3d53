import { ValueError } from "../diagnostics/failure";
import { boundedCache } from "./bounded-cache";

/** One placeholder, such as `%-8.2f`. */
export interface Verb {
  readonly letter: string;
  /** Any of `0`, `#`, `-`, `+` and space. */
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  /** Which of the values after the format string it prints, from 1. */
  readonly position: number;
}

export interface FormatString {
  readonly pieces: readonly (string | Verb)[];
  /** The highest position that a verb prints. */
  readonly valueCount: number;
}

const VERB = /%([0#\-+ ]*)([1-9]\d*)?(?:\.(\d*))?(?:\[([1-9]\d*)\])?([a-zA-Z])/y;

export const parseFormat = boundedCache((source): FormatString => {
  const pieces: (string | Verb)[] = [];
  let position = 0;
  let valueCount = 0;
  let copied = 0;
  for (let at = source.indexOf("%"); at >= 0; at = source.indexOf("%", copied)) {
    if (source[at + 1] === "%") {
      pieces.push(source.slice(copied, at + 1));
      copied = at + 2;
      continue;
    }
    VERB.lastIndex = at;
    const found = VERB.exec(source);
    if (found === null) throw new ValueError(`the % at offset ${at} starts no verb; write %% for a percent sign`);
    const [, flags = "", width = "0", precision, explicit, letter = ""] = found;
    position = explicit === undefined ? position + 1 : Number(explicit);
    valueCount = Math.max(valueCount, position);
    if (at > copied) pieces.push(source.slice(copied, at));
    pieces.push({
      letter,
      flags,
      width: Number(width),
      precision: precision === undefined ? undefined : Number(precision),
      position,
    });
    copied = VERB.lastIndex;
  }
  if (copied < source.length) pieces.push(source.slice(copied));
  return { pieces, valueCount };
});

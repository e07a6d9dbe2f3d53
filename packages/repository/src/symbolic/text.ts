import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { convert } from "@tfwalk/hcl/values/convert";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { DECLARED_SECRET, NO_MARKS, SENSITIVE } from "@tfwalk/hcl/values/marks";
import { stringType } from "@tfwalk/hcl/values/type";
import { stringValue, unknownValue, type Value } from "@tfwalk/hcl/values/value";
import { textOf } from "../evaluation/values";
import { computed, describeValue, secrecyOf, termOf } from "./terms";

/** Joins strings and unknowns. However the text was put together, the same pieces give the same term. */
export function joinedText(parts: readonly Value[]): Value {
  const pieces: Value[] = [];
  let text = "";
  for (const piece of parts.flatMap((part) => termOf(part)?.pieces ?? part)) {
    if (piece.kind !== "unknown") {
      const converted = convert(piece, stringType);
      if (converted.kind !== "string") throw new ValueError("null cannot be part of a string");
      text += converted.value;
      continue;
    }
    pieces.push(...(text === "" ? [] : [stringValue(text)]), piece);
    text = "";
  }
  const secrecy = secrecyOf(parts);
  const marks = (secrecy & DECLARED_SECRET) === NO_MARKS ? secrecy : SENSITIVE;
  if (pieces.length === 0) return withMarks(stringValue(text), marks);
  if (text !== "") pieces.push(stringValue(text));
  const start = textOf(pieces[0]) ?? "";
  // The last character may yet combine with what follows it.
  const like = unknownValue(stringType, undefined, {
    notNull: true,
    prefix: /^[ -~]{0,128}/.exec(start)?.[0].slice(0, -1),
  });
  const operands = pieces.map((piece) => withMarks(piece, marks));
  return withMarks(computed({ operator: "text", operands, pieces, like, text: `"${outlineOfText(pieces)}"` }), marks);
}

/** Text with each unknown part written as the interpolation that stands for it. */
export function outlineOfText(pieces: readonly Value[]): string {
  return pieces.map((piece) => textOf(piece) ?? `\${${describeValue(piece)}}`).join("");
}

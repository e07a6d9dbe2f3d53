import type { Explanation, ValueSource } from "@tfwalk/library/index";
import type { Findings } from "../findings";
import { json, jsonDocument, jsonList, type Pieces } from "./document";
import { exactJson, valueShape } from "./value";

type Explained = Explanation & { readonly expression: string };

export function explainDocument(explanations: readonly Explained[], findings: Findings): Pieces {
  const write = ({ expression, sources }: Explained): string =>
    `{"expression":${json(expression)},"sources":[${sources.map((source) => `\n      ${sourceJson(source)}`).join(",")}]}`;
  return jsonDocument({ explanations: jsonList(explanations, write) }, findings);
}

function sourceJson({ address, kind, value, keysOnly, range, note, inputs, causesUnknown }: ValueSource): string {
  return exactJson({
    address,
    kind,
    value: valueShape(value),
    keys_only: keysOnly,
    range,
    note,
    inputs,
    causes_unknown: causesUnknown,
  });
}

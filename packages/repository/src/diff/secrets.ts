import { isLikelySecret } from "@tfwalk/core/state/likely-secrets";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { LIKELY_SECRET } from "@tfwalk/hcl/values/marks";
import { isMapping, type Value } from "@tfwalk/hcl/values/value";
import { textOf } from "../evaluation/values";
import { termOf } from "../symbolic/terms";
import { changeParts } from "@tfwalk/core/schemas/parts";

const URL_PASSWORD = /:\/\/[^\s/:@"]*:[^\s/@"$][^\s/@"]*@/;
const ASSIGNMENT = /\b(\w{1,80})[ \t]*=[ \t]*"[^"$]/g;

/** Whether text spells out a password in a URL, or gives a quoted value to a name such as `token`. */
export function spellsSecret(value: Value): boolean {
  const text = textOf(value) ?? (termOf(value)?.pieces ?? []).map((piece) => textOf(piece) ?? "$").join("");
  return URL_PASSWORD.test(text) || [...text.matchAll(ASSIGNMENT)].some(([, name = ""]) => isLikelySecret(name, ""));
}

/** Marks the value of a pair such as `{ name = "DB_PASSWORD", value = "…" }`. */
export function withNamedSecret(pair: Value): Value {
  const name = isMapping(pair) && pair.entries.has("value") ? textOf(pair.entries.get("name")) : undefined;
  if (name === undefined || !isLikelySecret(name, "")) return pair;
  return changeParts(pair, (part, key) => (key === "value" ? withMarks(part, LIKELY_SECRET) : part));
}

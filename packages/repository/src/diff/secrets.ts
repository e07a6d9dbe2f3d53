import { gunzipSync } from "node:zlib";
import { changeParts } from "@tfwalk/core/schemas/parts";
import { isLikelySecret } from "@tfwalk/core/state/likely-secrets";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { LIKELY_SECRET } from "@tfwalk/hcl/values/marks";
import { isMapping, type Value } from "@tfwalk/hcl/values/value";
import { isTrue, textOf } from "../evaluation/values";
import { termOf } from "../symbolic/terms";
import { outlineOfText } from "../symbolic/text";

const URL_PASSWORD = /:\/\/[^\s/:@"]*:[^\s/@"$][^\s/@"]*@/;
const WELL_KNOWN = /-----BEGIN [A-Z ]*PRIVATE KEY|\bBearer [\w.~+/-]{8}/;
/** A colon needs a space after it, since an ARN has `secret:NAME`. What is given must be no variable, flag or number. */
const ASSIGNMENT =
  /\b(\w{1,80})(?:[ \t]*=[ \t]*|:[ \t]+)(?=["']?[^\s"'$`({[]|"[^"$])(?!(?:true|false|null|\d{1,5})\b)/g;
/** Headers, Helm values and the like, whose names are not in the style of an argument. */
const FOREIGN_NAME = /(passw(or)?d|api[-.]?key|client[-.]?secret|[-.]token|^authorization|^set_sensitive)$/i;
/** With `{12,}`, a very long run would overflow the stack. */
const BASE64 = /[A-Za-z0-9+/]{12}[A-Za-z0-9+/]*/g;
const LONGEST_UNZIPPED = 1 << 20;

function isSecretName(name: string): boolean {
  return isLikelySecret(name, "") || FOREIGN_NAME.test(name);
}

/** Whether text spells out a private key or a password in a URL, or gives a value to a name such as `token`. */
export function spellsSecret(value: Value): boolean {
  const text = textOf(value) ?? shownText(value);
  // Encoded JSON is not compared by its parts, so its members are read as assignments.
  const isEncodedSecret = (run: string): boolean => isTelling(fromBase64(run).replace(/"\s*:\s*"/g, '="'));
  return isTelling(text) || (text.match(BASE64) ?? []).some(isEncodedSecret);
}

/** The expression that is printed for an unknown, less the escapes and comparisons that would mislead the patterns. */
function shownText(value: Value): string {
  const term = termOf(value);
  if (term === undefined || term.encoded !== undefined) return "";
  return (term.pieces ? outlineOfText(term.pieces) : term.text).replace(/\\[nrt]| == /g, " ");
}

function fromBase64(text: string): string {
  const bytes = Buffer.from(text, "base64");
  if (!text.startsWith("H4sI")) return bytes.toString();
  try {
    return gunzipSync(bytes, { maxOutputLength: LONGEST_UNZIPPED }).toString();
  } catch {
    // It only starts as gzip does, or is too large to search.
    return "";
  }
}

function isTelling(text: string): boolean {
  return (
    URL_PASSWORD.test(text) ||
    WELL_KNOWN.test(text) ||
    [...text.matchAll(ASSIGNMENT)].some(([, name = ""]) => isSecretName(name))
  );
}

/** Marks the parts of an object that it names as secrets, as `{ name = "DB_PASSWORD", value = "…" }` does. */
export function withNamedSecret(object: Value): Value {
  if (!isMapping(object)) return object;
  const { entries } = object;
  const names = ["name", "Name", "key", "Key"].flatMap((key) => textOf(entries.get(key)) ?? []);
  const flag = entries.get("sensitive");
  const isPair = names.some(isSecretName) || (flag?.kind === "bool" && isTrue(flag));
  const isHidden = (key: string, part: Value): boolean =>
    /^value$/i.test(key) ? isPair : FOREIGN_NAME.test(key) && mayHoldText(part);
  if (![...entries].some(([key, part]) => isHidden(key, part))) return object;
  return changeParts(object, (part, key) => (isHidden(String(key), part) ? withMarks(part, LIKELY_SECRET) : part));
}

/** An unknown that is only a reference, such as `random_password.a.result`, gives nothing away. */
export function mayHoldText(value: Value): boolean {
  const term = termOf(value);
  return value.kind === "string" || value.depth > 0 || term?.pieces !== undefined || term?.encoded !== undefined;
}

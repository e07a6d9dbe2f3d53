import { changeParts } from "@tfwalk/core/schemas/parts";
import { hideLikelySecrets } from "@tfwalk/core/state/likely-secrets";
import { partOf as partAt } from "@tfwalk/core/state/paths";
import { isIdentifier } from "@tfwalk/hcl/syntax/identifier";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { LIKELY_SECRET, NO_MARKS, SECRET, SENSITIVE } from "@tfwalk/hcl/values/marks";
import { quote } from "@tfwalk/hcl/values/quote";
import { reportValue } from "@tfwalk/hcl/values/report";
import { dynamicType } from "@tfwalk/hcl/values/type";
import { isMapping, unknownValue, type Value } from "@tfwalk/hcl/values/value";
import { describeValue, holdsSecret, termOf, type Term } from "../symbolic/terms";
import { outlineOfText } from "../symbolic/text";
import { decoded } from "./documents";
import type { ArgumentDiff, DiffValue } from "./result";
import { spellsSecret, withNamedSecret } from "./secrets";
import { THROUGH, type Difference, type Rules } from "./values";

const LONGEST_DOCUMENT = 20_000;

export function reportDifference(
  { path, before, after, isCertain, isSecret }: Difference,
  { showSensitive, resourceType }: Pick<Rules, "showSensitive" | "resourceType">,
  marked: readonly (Value | undefined)[] = [],
): ArgumentDiff {
  const report = (value: Value | undefined): DiffValue | undefined => {
    if (value === undefined || (value.kind === "null" && typeof path.at(-1) === "string" && path.length === 1))
      return undefined;
    const secrets = marked.map((whole) =>
      path.reduce<Value | undefined>(
        (part, key) => (part?.kind === "set" ? part.items[0] : partAt(part, String(key))),
        whole,
      ),
    );
    const hidden = isSecret
      ? withMarks(value, SENSITIVE)
      : withSecretsOf(secrets, hideLikelySecrets(value, "", resourceType));
    const term = termOf(value);
    const isShown = term !== undefined && (showSensitive || !holdsSecret(hidden));
    const expression = isShown ? expressionOf(term) : undefined;
    return {
      ...reportValue(showSensitive || !isSecret ? hidden : withoutOrigin(hidden), { showSensitive }),
      ...(expression !== undefined && { expression }),
    };
  };
  return { path: formatPath(path), before: report(before), after: report(after), certain: isCertain };
}

/** The origin of an unknown spells out what it is computed from. */
function withoutOrigin(value: Value): Value {
  return value.whollyKnown ? value : withMarks(unknownValue(dynamicType, undefined), SENSITIVE);
}

/** Marks the parts of `value` that are secret in any of `models`, or whose term would show a secret. */
function withSecretsOf(models: readonly (Value | undefined)[], value: Value): Value {
  const secret = models.filter((model) => model !== undefined && (model.deepMarks & SECRET) !== 0);
  if (value.kind === "unknown") {
    // An encoded document can hold a secret under a name, which its text would show.
    const encoded = termOf(value)?.encoded?.value;
    const isHidden =
      secret.length > 0 || holdsSecret(value) || spellsSecret(value) || (encoded !== undefined && hidesSecret(encoded));
    return isHidden ? withoutOrigin(value) : value;
  }
  if (secret.some((model) => ((model?.marks ?? NO_MARKS) & SECRET) !== 0))
    return withMarks(withoutOrigin(value), SENSITIVE);
  if (value.kind === "string") {
    const document = decoded(value)?.value;
    return spellsSecret(value) || (document !== undefined && hidesSecret(document))
      ? withMarks(value, LIKELY_SECRET)
      : value;
  }
  const inside = (model: Value | undefined, key: string | number): Value | undefined =>
    model?.kind === "set"
      ? model.items[0]
      : model !== undefined && isMapping(model) && typeof key === "number"
        ? model
        : partAt(model, String(key));
  return value.depth === 0
    ? value
    : changeParts(withNamedSecret(value), (part, key) =>
        withSecretsOf(
          secret.map((model) => inside(model, key)),
          part,
        ),
      );
}

function hidesSecret(document: Value): boolean {
  return holdsSecret(withSecretsOf([], hideLikelySecrets(document, "")));
}

function formatPath(path: Difference["path"]): string {
  const step = (key: string | number): string =>
    key === THROUGH
      ? key
      : typeof key === "string" && isIdentifier(key)
        ? `.${key}`
        : `[${typeof key === "number" ? key : quote(key)}]`;
  return path.map(step).join("").replace(/^\./, "");
}

function expressionOf({ pieces, encoded, text }: Term): string {
  if (encoded !== undefined) return `${encoded.format}encode(${describeValue(encoded.value, LONGEST_DOCUMENT)})`;
  return pieces === undefined ? text : `"${outlineOfText(pieces)}"`;
}

import { isLikelySecret } from "@tfwalk/core/state/likely-secrets";
import type { Value } from "@tfwalk/hcl/values/value";
import type { Opened } from "../deployments/deployment";
import { asPartsOf, computed } from "../symbolic/terms";
import { NO_INPUTS } from "../terragrunt/merge";
import { tracedObject, type Traced } from "../terragrunt/traced";
import { distinctCauses } from "./causes";
import { kindOf } from "./comparison";
import { reportDifference } from "./report";
import type { ItemDiff } from "./result";
import { differencesBetween } from "./values";

/** Compares the settings of a Terragrunt unit that its module's evaluation does not show. */
export function compareUnits(before: Opened, after: Opened, showSensitive: boolean): ItemDiff[] {
  const [earlier, later] = [before, after].map(settingsOf);
  const rules = { isVerbatim: false, ignored: [], resourceType: "", marked: [], showSensitive };
  const isHidden = before.isOpaque === true || after.isOpaque === true;
  return [...new Set([...(later?.keys() ?? []), ...(earlier?.keys() ?? [])])].flatMap((address) => {
    const [old, fresh] = [earlier?.get(address), later?.get(address)];
    const isNeeded =
      address === "remote_state" ||
      (address.startsWith("generate.")
        ? isHidden || [old, fresh].some((each) => each?.value.whollyKnown === false)
        : isHidden);
    if (!isNeeded || old?.fingerprint() === fresh?.fingerprint()) return [];
    const [from, to] = [old, fresh].map((traced) => traced && withTerms(traced));
    const found = differencesBetween(from, to, rules);
    // With no module to say which inputs are sensitive, they go by their names, as an opaque module's arguments do.
    const shown = found.map((each) => ({
      ...each,
      isSecret:
        each.isSecret ||
        (!showSensitive && address.startsWith("inputs.") && isLikelySecret(address.slice("inputs.".length), "")),
    }));
    const { range } = fresh ?? old ?? {};
    const change = old === undefined ? "added" : fresh === undefined ? "removed" : kindOf(found, []);
    const causes =
      range === undefined ? [] : distinctCauses([{ file: range.filename, range, removed: fresh === undefined }]);
    return change === undefined
      ? []
      : [{ address, change, arguments: shown.map((each) => reportDifference(each, rules)), because: [], causes }];
  });
}

function settingsOf({ terragrunt }: Opened): Map<string, Traced> {
  const { sections = [], inputs = NO_INPUTS } = terragrunt?.unit ?? {};
  const blocks = sections.filter(({ type }) => !["dependency", "dependencies", "feature"].includes(type));
  return new Map([
    ...blocks.map(
      ({ type, name, values, range }) => [name === "" ? type : `${type}.${name}`, tracedObject(values, range)] as const,
    ),
    ...Array.from(inputs.values, ([name, traced]) => [`inputs.${name}`, traced] as const),
    ...(inputs.rest ? [["inputs", inputs.rest] as const] : []),
  ]);
}

function withTerms({ value, fingerprint }: Traced): Value {
  return asPartsOf(
    computed({ operator: fingerprint(), operands: [], text: value.origin?.subject ?? "an unknown value" }),
    value,
  );
}

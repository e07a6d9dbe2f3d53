import { relative } from "node:path";
import { isLikelySecret } from "@tfwalk/core/state/likely-secrets";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { SENSITIVE } from "@tfwalk/hcl/values/marks";
import { mapEntries } from "@tfwalk/hcl/values/parts";
import { objectValue, stringValue, tupleValue, type Value } from "@tfwalk/hcl/values/value";
import { readAssignments } from "../checkout/variable-files";
import type { Opened } from "../deployments/deployment";
import { CREDENTIAL } from "../inspection/describe";
import { asPartsOf, computed } from "../symbolic/terms";
import { NO_INPUTS } from "../terragrunt/merge";
import { derived, tracedObject, type Traced } from "../terragrunt/traced";
import { distinctCauses } from "./causes";
import { kindOf } from "./comparison";
import { reportDifference } from "./report";
import type { ItemDiff } from "./result";
import { differencesBetween } from "./values";

/** Compares what tfwalk.hcl says of where a deployment keeps its state. */
export function compareDeclarations(before: Opened, after: Opened, showSensitive: boolean): ItemDiff[] {
  const [old, fresh] = [before, after].map(({ checkout, declaration }) => {
    if (declaration === undefined) return undefined;
    const { workspace = "default", backendFiles, backendValues, root } = declaration;
    const inFiles = backendFiles.flatMap((file) => [...readAssignments(checkout, file)]);
    return objectValue(
      new Map<string, Value>([
        ["workspace", stringValue(workspace)],
        ["backend_files", tupleValue(backendFiles.map((file) => stringValue(relative(root, file))))],
        ["backend_config", objectValue(mapEntries(new Map([...inFiles, ...backendValues]), hideCredential))],
      ]),
    );
  });
  const rules = { isVerbatim: false, ignored: [], resourceType: "", marked: [], showSensitive };
  const found = old && fresh ? differencesBetween(old, fresh, rules) : [];
  const [change, range] = [kindOf(found, []), after.declaration?.range];
  if (change === undefined || range === undefined) return [];
  const causes = distinctCauses([{ file: range.filename, range, removed: false }]);
  const reports = found.map((each) => reportDifference(each, rules));
  return [{ address: "deployment", change, arguments: reports, because: [], causes }];
}

function hideCredential(value: Value, name: string): Value {
  return CREDENTIAL.test(name) ? withMarks(value, SENSITIVE) : value;
}

/** Compares the settings of a Terragrunt unit that its module's evaluation does not show. */
export function compareUnits(before: Opened, after: Opened, showSensitive: boolean): ItemDiff[] {
  const rules = { isVerbatim: false, ignored: [], resourceType: "", marked: [], showSensitive };
  const isHidden = before.isOpaque === true || after.isOpaque === true;
  const [earlier, later] = [before, after].map((side) => settingsOf(side, isHidden));
  return [...new Set([...(later?.keys() ?? []), ...(earlier?.keys() ?? [])])].flatMap((address) => {
    const [old, fresh] = [earlier?.get(address), later?.get(address)];
    const isInput = /^inputs\b/.test(address);
    const isNeeded =
      isHidden ||
      (address.startsWith("generate.") ? [old, fresh].some((each) => each?.value.whollyKnown === false) : !isInput);
    if (!isNeeded || old?.fingerprint() === fresh?.fingerprint()) return [];
    const [from, to] = [old, fresh].map((traced) => traced && withTerms(traced));
    const found = differencesBetween(from, to, { ...rules, isVerbatim: isInput, mayBeConverted: true });
    // With no module to say which inputs are sensitive, they go by their names, as an opaque module's arguments do.
    const shown = found.map((each) => ({
      ...each,
      isSecret:
        each.isSecret ||
        (!showSensitive && !address.includes("_hook.") && isLikelySecret(address.replace(/^inputs\./, ""), "")),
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

function settingsOf({ terragrunt }: Opened, withSource: boolean): Map<string, Traced> {
  const { sections = [], inputs = NO_INPUTS, dependencies = [], directory = "" } = terragrunt?.unit ?? {};
  const blocks = sections
    .filter(({ type }) => !["dependency", "dependencies", "feature"].includes(type))
    .flatMap(({ type, name, values, range }) => {
      const kept = new Map(values);
      // A module that can be read is compared by what it holds, wherever it lies.
      if (type === "terraform" && !withSource) kept.delete("source");
      // These may give a sensitive variable its value.
      for (const [key, each] of type === "extra_arguments" ? values : [])
        if (key === "arguments" || key === "env_vars")
          kept.set(key, { ...each, value: withMarks(each.value, SENSITIVE) });
      return kept.size === 0 ? [] : [[name === "" ? type : `${type}.${name}`, tracedObject(kept, range)] as const];
    });
  const units = [...new Set(dependencies.map(({ unit, subject }) => (unit ? relative(directory, unit) : subject)))];
  const waitsFor = derived(tupleValue(units.sort().map((unit) => stringValue(unit))), [], dependencies[0]?.range);
  return new Map([
    ...blocks,
    ...(terragrunt?.unit.attributes ?? []),
    ...(units.length > 0 ? [["dependencies", waitsFor] as const] : []),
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

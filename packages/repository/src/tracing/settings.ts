import { dirname, join } from "node:path";
import { isWithin } from "@tfwalk/core/files/within";
import { hasErrors } from "@tfwalk/hcl/diagnostics/diagnostic";
import { valueKey } from "@tfwalk/hcl/values/identical";
import { mapEntries } from "@tfwalk/hcl/values/parts";
import { objectValue } from "@tfwalk/hcl/values/value";
import { declarationsIn, type Declaration, type Declarations } from "../deployments/declarations";
import { FOR_ANY_JOB } from "../deployments/open";
import { ANY_NAME, isExact } from "../evaluation/patterns";
import { textOf } from "../evaluation/values";
import { kindAt, realPathOf } from "../files/paths";
import type { Change } from "../git/changes";
import { addressTarget } from "../pieces/cause";
import { followedFolder } from "../terragrunt/source";
import type { Traced } from "../terragrunt/traced";
import { readUnit, valueIn, type Unit } from "../terragrunt/unit";
import { addUses } from "./file-uses";
import type { Ledger } from "./ledger";
import type { PathMatcher } from "./path-matcher";
import { isData } from "./survey";

/** Adds the changes to what tfwalk.hcl says of a deployment. */
export function traceDeclaration(ledger: Ledger): void {
  const { opened, survey } = ledger;
  const { declaration, id } = opened;
  const { path, read } = declarationsIn(survey.checkout);
  const past = (): Declarations | undefined => survey.earlier && declarationsIn(survey.earlier);
  const direct = [path, ...read].flatMap((file) => ledger.changeTo(file) ?? []);
  ledger.claim(direct);
  if (declaration === undefined) {
    // Its last deployment was taken out of the file, so it now runs with other values, or not at all.
    const [change] = direct;
    const was = change && [...(past()?.byName.values() ?? [])].find(({ root }) => root === id.path);
    if (change && was)
      ledger.addWhole("removed", change, () => `The change removes the deployment ${was.name}.`, was.range);
    return;
  }
  // A mock changes what tfwalk says of a plan, but not the plan.
  ledger.claim([declaration.mockFile ?? []].flat().flatMap((file) => ledger.changeTo(file) ?? []));
  // A new or deleted file can change a declaration through `fileset` or `fileexists`.
  if (survey.earlier === undefined ? direct.length === 0 : survey.changes.all.length === 0) return;
  const { range, name } = declaration;
  const before = past()?.byName.get(name);
  const add = (kind: string, detail: string, address: string): void =>
    ledger.add({ kind, file: range.filename, detail, range }, [addressTarget(address)], direct);
  if (survey.earlier === undefined) add("declared", `A changed file holds the deployment ${name}.`, "");
  else if (before === undefined) add("added", `The change adds the deployment ${name}.`, "");
  else if (settingsOf(before) !== settingsOf(declaration))
    add("changed", `The change edits the deployment ${name}.`, "");
  else {
    const [now, then] = [declaration, before].map(({ variables }) => mapEntries(variables, valueKey));
    for (const variable of differingKeys(then, now))
      add("changed", `The change edits var.${variable} of the deployment ${name}.`, `var.${variable}`);
  }
}

function settingsOf({ root, variableFiles, workspace, backendFiles, backendValues }: Declaration): string {
  return JSON.stringify([root, variableFiles, workspace, backendFiles, valueKey(objectValue(backendValues))]);
}

function differingKeys(
  left: ReadonlyMap<string, string> | undefined,
  right: ReadonlyMap<string, string> | undefined,
): string[] {
  return [...new Set([...(right?.keys() ?? []), ...(left?.keys() ?? [])])].filter(
    (key) => left?.get(key) !== right?.get(key),
  );
}

/** Adds the changes to a unit's Terragrunt files, and to the files that they name. */
export function traceUnit(ledger: Ledger, matcher: PathMatcher, unit: Unit): void {
  const { changes, checkout } = ledger.survey;
  const { touched, listed, named, commands } = unit.reading;
  const at = (path: string): readonly Change[] =>
    [path, realPathOf(checkout.files, path)].flatMap((form) => changes.covering(form));
  const read = new Set([...touched].flatMap(at));
  const all = new Set([...read, ...[...listed].flatMap((folder) => changes.inside(folder))]);
  ledger.claim(read);
  if (all.size > 0) compareUnit(ledger, unit, [...all]);

  const whole = [addressTarget("")];
  for (const { pattern, range } of named) {
    const hits = [...matcher.ofPath(pattern), ...(isExact(pattern) ? matcher.ofPath(join(pattern, ANY_NAME)) : [])];
    addUses(
      ledger,
      "Terragrunt",
      hits.map((hit) => ({ ...hit, range, targets: whole })),
    );
  }
  // Nothing says what a command reads. Its data nearly always lies between the unit and the file that runs it.
  for (const { folder, range } of commands) {
    const around = (change: Change): boolean =>
      isWithin(dirname(change.path), unit.directory) && isWithin(folder, change.path);
    const guessed = changes
      .inside(folder)
      .filter((change) => around(change) && !ledger.claimed.has(change) && !/\.(md|hcl)$/.test(change.path));
    addUses(
      ledger,
      "run_cmd()",
      guessed.map((change) => ({ change, isCertain: false, range, targets: whole })),
    );
  }
  traceSource(ledger, unit);
}

function compareUnit(ledger: Ledger, unit: Unit, changes: readonly Change[]): void {
  const { earlier } = ledger.survey;
  const { config, isOpaque } = ledger.opened;
  const [first] = changes;
  if (first === undefined) return;
  if (earlier === undefined) {
    for (const change of changes) ledger.addWhole("read", change, (file) => `${file} is read by Terragrunt.`);
    return;
  }
  const before = readUnit(earlier, unit.directory, FOR_ANY_JOB);
  if (hasErrors(before.reading.diagnostics)) {
    const isNew = kindAt(earlier.files, before.reading.path) === undefined;
    const detail = isNew
      ? "The change adds the unit."
      : "The earlier version of the unit does not load, so the two cannot be compared.";
    ledger.add({ kind: isNew ? "added" : "unknown", file: ledger.nameOf(first), detail }, [addressTarget("")], changes);
    return;
  }
  const compare = (
    then: ReadonlyMap<string, Traced>,
    now: ReadonlyMap<string, Traced>,
    describe: (name: string) => readonly [string, string] | undefined,
  ): void => {
    for (const name of differingKeys(
      ...([then, now].map((side) => mapEntries(side, (traced) => traced.fingerprint())) as [
        Map<string, string>,
        Map<string, string>,
      ]),
    )) {
      const [what, address] = describe(name) ?? [];
      if (what === undefined || address === undefined) continue;
      const [kind, verb] = !then.has(name)
        ? ["added", "adds"]
        : now.has(name)
          ? ["changed", "edits"]
          : ["removed", "removes"];
      const { range } = now.get(name) ?? then.get(name) ?? {};
      const change = changes.find((each) => ledger.nameOf(each) === range?.filename) ?? first;
      const file = ledger.nameOf(change);
      const detail = `The change ${file === range?.filename ? "" : `to ${file} `}${verb} ${what}.`;
      ledger.add({ kind, file, detail, range }, [addressTarget(address)], changes);
    }
  };
  // A file that cannot be generated may declare any variable.
  const hidesVariables = isOpaque === true || unit.reading.gaps.some(({ kind }) => kind === "generated-file");
  const rest = ({ inputs }: Unit): Map<string, Traced> => new Map(inputs.rest ? [["the inputs", inputs.rest]] : []);
  compare(before.settings, unit.settings, (name) => [name, ""]);
  compare(rest(before), rest(unit), (name) => [name, ""]);
  compare(before.inputs.values, unit.inputs.values, (name) =>
    config.root.module.variables.has(name)
      ? [`the input ${name}`, `var.${name}`]
      : hidesVariables
        ? [`the input ${name}`, ""]
        : undefined,
  );
}

/** A source that is not simply a folder may still come from this repository. */
function traceSource(ledger: Ledger, { source, sections }: Unit): void {
  const { changes, checkout } = ledger.survey;
  const { range, value } = valueIn(sections, "terraform", "source") ?? {};
  const ofRemote = source.kind === "remote" ? followedFolder(textOf(value) ?? "", checkout.top()) : undefined;
  const folder = source.kind === "revision" && !source.isPinned ? source.folder : ofRemote;
  const isFollowed = folder !== undefined;
  const fitting = isFollowed
    ? changes.inside(folder)
    : source.kind === "unknown"
      ? changes.all.filter((change) => !isData(change))
      : [];
  const uses = fitting.map((change) => ({
    change,
    isCertain: false,
    isStray: !isFollowed,
    range,
    targets: [addressTarget("")],
  }));
  addUses(ledger, "the unit's source", uses);
}

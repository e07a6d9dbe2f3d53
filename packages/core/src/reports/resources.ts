import { identical } from "@tfwalk/hcl/values/identical";
import { withoutMarks } from "@tfwalk/hcl/values/marking";
import { SECRET } from "@tfwalk/hcl/values/marks";
import { reportValue } from "@tfwalk/hcl/values/report";
import { isMapping, type Value } from "@tfwalk/hcl/values/value";
import { formatInstance } from "../addresses/instance";
import { compareAddresses } from "../addresses/order";
import { formatStoredProvider, type StoredProvider } from "../addresses/stored-provider";
import { isCertain, objectName, stepsOf, type Change, type Deferral } from "../changes/change";
import { changeParts, partAt } from "../schemas/parts";
import { hideEchoes } from "./echoes";
import type { ResourceAction, ResourceReport } from "./result";

export interface ValueOptions {
  readonly showValues?: boolean | undefined;
  readonly showSensitive?: boolean | undefined;
}

export function reportResources(
  changes: readonly Change[],
  deferrals: readonly Deferral[],
  options: ValueOptions,
): ResourceReport[] {
  let last: readonly [provider: StoredProvider, name: string] | undefined;
  // Neighbours mostly have the same provider, and so share one text.
  const nameOf = (provider: StoredProvider): string => {
    if (last === undefined || !isSameProvider(last[0], provider)) last = [provider, formatStoredProvider(provider)];
    return last[1];
  };
  const reports = changes.map((change) => reportChange(change, nameOf(change.provider), options));
  if (deferrals.length === 0) return reports;
  const deferred = deferrals.map((one) => ({
    ...identityOf(one, formatInstance(one.address)),
    action: "deferred" as const,
  }));
  return [...reports, ...deferred].sort((a, b) => compareAddresses(a.address, b.address));
}

function isSameProvider(a: StoredProvider, b: StoredProvider): boolean {
  return a.source === b.source && a.module === b.module && a.alias === b.alias && a.key === b.key;
}

type Identity = Omit<ResourceReport, "action">;
type Writable<Report> = { -readonly [Field in keyof Report]: Report[Field] };

/** Fields are added one by one, so that a report has no key without a value. */
function identityOf({ address, previousAddress, deposed, resource }: Deferral, name: string): Writable<Identity> {
  const { mode, type, name: label, key } = address.resource;
  const module = formatInstance({ module: address.module });
  const report: Writable<Identity> = { address: objectName({ name, deposed }), mode, type, name: label, module };
  if (key !== undefined) report.key = key;
  if (deposed !== undefined) report.deposed = deposed;
  if (resource !== undefined) report.range = resource.range;
  if (previousAddress !== undefined) report.previousAddress = formatInstance(previousAddress);
  return report;
}

function reportChange(change: Change, provider: string, options: ValueOptions): ResourceReport {
  const { action, alternatives, createsFirst, reason, replacePaths = [], importing } = change;
  const changedArguments = withChangedSecrets(change);
  const report = identityOf(change, change.name) as Writable<ResourceReport>;
  report.provider = provider;
  report.action = summaryOf(change);
  if (isCertain(change)) report.actions = stepsOf(action, createsFirst, change.forgets);
  else report.possibleActions = [action, ...alternatives].map((one) => stepsOf(one, createsFirst, change.forgets));
  if (reason !== undefined) report.reason = reason;
  if (replacePaths.length > 0) report.replacePaths = replacePaths;
  if (importing?.id !== undefined) report.importId = importing.id;
  if (changedArguments.length > 0) report.changedArguments = changedArguments;
  if (options.showValues !== true) return report;

  const { written, schema } = change;
  if (written !== undefined) report.values = reportValue(written, options);
  if (schema === undefined || !isCertain(change) || action === "open") return report;
  const [before, after] = hideEchoes(change.before, change.after);
  if (before !== undefined) report.before = reportValue(withNullsShown(before), options);
  if (after !== undefined) report.after = reportValue(withNullsShown(after), options);
  return report;
}

/** Nobody can compare two hidden values, so each attribute is named whose secret changes to another known one. */
function withChangedSecrets(change: Change): readonly string[] {
  const { changedArguments = [], action, schema } = change;
  const isCompared = schema !== undefined && isCertain(change) && (action === "update" || action === "replace");
  if (!isCompared) return changedArguments;
  const [before, after] = hideEchoes(change.before, change.after);
  if (before === undefined || after === undefined || !isMapping(after)) return changedArguments;
  const others = [...after.entries].flatMap(([name, part]) => {
    const old = partAt(before, name);
    const isHidden = old !== undefined && (old.deepMarks & SECRET) !== 0 && (part.deepMarks & SECRET) !== 0;
    return isHidden && part.whollyKnown && !identical(old, part) && !changedArguments.includes(name) ? name : [];
  });
  return others.length === 0 ? changedArguments : [...changedArguments, ...others].sort();
}

/** An attribute that is not set is no secret. If it were hidden, it would look like a secret that is set. */
function withNullsShown(value: Value): Value {
  if ((value.deepMarks & SECRET) === 0) return value;
  return changeParts(value, (part) => (part.kind === "null" ? withoutMarks(part) : part));
}

function summaryOf(change: Change): ResourceAction {
  const { action, address, importing, previousAddress } = change;
  if (action === "delete") return "destroy";
  if (address.resource.mode === "data") return "read";
  if (importing !== undefined) return "import";
  if (isCertain(change) && action !== "no-op") return action;
  return previousAddress !== undefined ? "move" : isCertain(change) ? "no-op" : "exists";
}

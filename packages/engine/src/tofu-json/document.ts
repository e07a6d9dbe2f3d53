import { formatDeclaration, formatInstance } from "@tfwalk/core/addresses/instance";
import { compareAddresses } from "@tfwalk/core/addresses/order";
import { formatProviderSource } from "@tfwalk/core/addresses/provider";
import { isCertain, objectName, type Change, type Deferral } from "@tfwalk/core/changes/change";
import type { Config } from "@tfwalk/core/config/model";
import { closeStoredObjects } from "@tfwalk/core/evaluation/stored-objects";
import { error, hasErrors, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Data } from "@tfwalk/hcl/values/data";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { EPHEMERAL, NO_MARKS, SENSITIVE } from "@tfwalk/hcl/values/marks";
import { nullValue, type Value } from "@tfwalk/hcl/values/value";
import type { PlanOptions } from "../options";
import { runPlan, type PlanRun, type Walked } from "../plan";
import { ConfigurationWriter } from "./configuration";
import { priorObjects } from "./prior-state";
import { listedObject, moduleTree, objectsOf, resourceChange } from "./resources";
import { present, unlessEmpty, ValueWriter, type Json } from "./values";

/** The release of OpenTofu whose plans tfwalk follows. Some tools recognise the document by this member. */
const RELEASE = "1.11.5";
const NAMED_UNDECIDED = 20;

/** The document of `tofu show -json PLAN`. It cannot say "undecided", so that is an error. */
export async function planDocument(
  config: Config,
  options: PlanOptions,
): Promise<{ document: Json | undefined; diagnostics: readonly Diagnostic[]; gaps: readonly Gap[] }> {
  const run = await runPlan(config, { ...options, showValues: true }, options.state !== undefined);
  const { walked, diagnostics, gaps } = run;
  if (walked === undefined || hasErrors(diagnostics)) return { document: undefined, diagnostics, gaps };
  const undecided = undecidedIn(config, run, options.destroy === true);
  if (undecided.length > 0)
    return { document: undefined, diagnostics: [...diagnostics, undecidedActions(undecided)], gaps };

  const writer = new ValueWriter(options.showSensitive === true);
  // A data source is listed only where the apply certainly reads it.
  const changes = run.changes.filter(
    (change) => change.address.resource.mode !== "data" || (change.action === "read" && isCertain(change)),
  );
  changes.sort(inOpenTofuOrder);
  const planned = changes.flatMap((change) => {
    const { after } = objectsOf(change);
    return after === undefined ? [] : listedObject(change, change.schema?.version ?? 0, after, writer);
  });
  const prior = await priorObjects(walked, writer);
  const outputs = outputMembers(config, run, walked, writer);
  const variables = [...config.root.module.variables.values()].flatMap((variable): [string, Value][] => {
    const value = walked.root.variables.get(variable.name) ?? walked.inputs.valueOf(variable).value;
    return value.whollyKnown && (value.marks & EPHEMERAL) === 0 ? [[variable.name, value]] : [];
  });
  const priorValues = present({ outputs: unlessEmpty(outputs.prior), root_module: moduleTree(prior) });
  const document = present({
    format_version: "1.2",
    terraform_version: RELEASE,
    variables: unlessEmpty(Object.fromEntries(variables.map(([name, value]) => [name, { value: writer.data(value) }]))),
    planned_values: present({ outputs: unlessEmpty(outputs.planned), root_module: moduleTree(planned) }),
    resource_changes: unlessEmpty(changes.map((change) => resourceChange(change, writer))),
    output_changes: unlessEmpty(outputs.changes),
    prior_state:
      prior.length + walked.state.outputs.size === 0
        ? undefined
        : { format_version: "1.0", terraform_version: RELEASE, values: priorValues },
    configuration: new ConfigurationWriter(config, walked, writer).write(),
    errored: false,
  });
  return { document, diagnostics, gaps: [...gaps, ...gapsOfDocument(run.changes)] };
}

function undecidedIn({ modules }: Config, { changes, deferrals, evaluated }: PlanRun, isDestroying: boolean): string[] {
  const isManaged = ({ address }: Change | Deferral): boolean => address.resource.mode === "managed";
  const opaque = isDestroying ? [] : [...modules.values()].filter((tree) => tree.opaque !== undefined);
  return [
    ...changes.filter((change) => isManaged(change) && !isCertain(change)).map(objectName),
    ...deferrals.filter(isManaged).map(({ address }) => formatInstance(address)),
    ...opaque.map(({ path }) => path),
    ...Object.entries(evaluated.outputs).flatMap(([name, { action }]) =>
      action === "unknown" ? `output.${name}` : [],
    ),
  ];
}

function undecidedActions(names: readonly string[]): Diagnostic {
  const listed = names.slice(0, NAMED_UNDECIDED).map((name) => `  ${name}`);
  const more = names.length > NAMED_UNDECIDED ? [`  … and ${names.length - NAMED_UNDECIDED} more`] : [];
  const cause =
    "OpenTofu's JSON must state every action, and tfwalk cannot tell these. A plan in its own format says why.";
  return error("Undecided actions", [cause, "", ...listed, ...more].join("\n"));
}

/** The root module first, and each module before those inside it. */
function inOpenTofuOrder({ address: first }: Change, { address: second }: Change): number {
  const [left, right] = [formatInstance({ module: first.module }), formatInstance({ module: second.module })];
  const byMode = Number(second.resource.mode === "data") - Number(first.resource.mode === "data");
  return first.module.length - second.module.length || compareAddresses(left, right) || byMode;
}

function outputMembers(
  config: Config,
  { evaluated }: PlanRun,
  { root, state }: Walked,
  writer: ValueWriter,
): Record<"planned" | "changes" | "prior", Json> {
  const isSensitive = (value: Value | undefined): boolean => value !== undefined && (value.marks & SENSITIVE) !== 0;
  const listed = (value: Value): Json => ({
    sensitive: isSensitive(value),
    ...(value.whollyKnown && { type: writer.type(value), value: writer.data(value) }),
  });
  const change = (name: string, action: string, after?: Value): [string, Json] => {
    const before = state.outputs.get(name);
    const sensitive = isSensitive(before) || config.root.module.outputs.get(name)?.sensitive === true;
    const hidden = (value: Value | undefined): Data =>
      writer.data(value && withMarks(value, sensitive ? SENSITIVE : NO_MARKS));
    const json = present({
      actions: [action],
      before: hidden(before),
      after: after?.kind === "unknown" ? undefined : hidden(after),
      after_unknown: after !== undefined && !after.whollyKnown && writer.unknown(after),
      before_sensitive: sensitive,
      after_sensitive: sensitive,
    });
    return [name, json];
  };
  const kept = Object.entries(evaluated.outputs).map(([name, { action }]) => ({
    name,
    action,
    value: closeStoredObjects(root.outputs.get(name) ?? nullValue()),
  }));
  return {
    planned: Object.fromEntries(kept.map(({ name, value }) => [name, listed(value)])),
    changes: Object.fromEntries([
      ...Object.keys(evaluated.removedOutputs).map((name) => change(name, "delete")),
      ...kept.map(({ name, action, value }) => change(name, action, value)),
    ]),
    prior: Object.fromEntries(Array.from(state.outputs, ([name, value]) => [name, listed(value)])),
  };
}

function gapsOfDocument(changes: readonly Change[]): Gap[] {
  const gaps = new Map<string, Gap>();
  for (const change of changes) {
    const { address, schema, after, provider, resource } = change;
    if (address.resource.mode === "data" && !isCertain(change) && change.presumed !== true) {
      const subject = formatDeclaration(address);
      const detail = "The apply may read it, and the document does not list that read.";
      gaps.set(subject, { kind: "undecided-read", subject, detail, range: resource?.range });
    } else if (address.resource.mode === "managed" && schema === undefined && after !== undefined) {
      const subject = formatProviderSource(provider.source);
      gaps.set(subject, {
        kind: "missing-schema",
        subject,
        detail: "With no schema, its objects have only their written arguments, and no defaults.",
      });
    }
  }
  return [...gaps.values()];
}

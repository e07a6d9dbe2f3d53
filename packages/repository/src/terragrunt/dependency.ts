import { basename, dirname, resolve } from "node:path";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { isMapping, objectValue, openObject, type Value } from "@tfwalk/hcl/values/value";
import { UNIT_FILES } from "../checkout/scan";
import { objectOf } from "../evaluation/bindings";
import { entriesOf, isTrue, itemsOf, textOf } from "../evaluation/values";
import { kindAt, realPathOf } from "../files/paths";
import type { Section } from "./merge";
import type { Reading } from "./reading";

/** The folder of the unit that a path names. Undefined where the path is unknown. */
export function unitAt(path: Value | undefined, directory: string, { checkout }: Reading): string | undefined {
  const written = textOf(path);
  if (written === undefined) return undefined;
  const real = realPathOf(checkout.files, resolve(directory, written));
  return kindAt(checkout.files, real) === "file" || UNIT_FILES.includes(basename(real)) ? dirname(real) : real;
}

export function isEnabled({ values }: Section): boolean {
  const enabled = values.get("enabled")?.value;
  return enabled === undefined || enabled.kind === "unknown" || enabled.kind === "null" || isTrue(enabled);
}

/** What `dependency.NAME.outputs` is. `output` is the one that is read, if only one is. */
export function readOutputs(
  section: Section,
  output: string | undefined,
  place: { readonly reading: Reading; readonly directory: string; readonly range: Range; readonly isGuarded: boolean },
): Value {
  const { reading, directory, range } = place;
  const { name, values } = section;
  const mocks = values.get("mock_outputs");
  for (const setting of values.values()) reading.trace.take(setting);
  if (!isEnabled(section) || isTrue(values.get("skip_outputs")?.value)) return mocks?.value ?? objectOf({});

  const unit = unitAt(values.get("config_path")?.value, directory, reading);
  const isMocked = output !== undefined && entriesOf(mocks?.value).has(output);
  const takesMocksToo =
    ["shallow", "deep_map_only"].includes(textOf(values.get("mock_outputs_merge_strategy_with_state")?.value) ?? "") ||
    isTrue(values.get("mock_outputs_merge_with_state")?.value);
  reading.trace.use({
    unit,
    dependency: name,
    output,
    isOptional: place.isGuarded || (isMocked && takesMocksToo),
    range,
  });
  const subject = `dependency.${name}.outputs`;
  const unknown = openObject(new Map(), { subject, reason: "is in the state of another unit", offline: true });
  const planned = unit === undefined ? undefined : reading.options.outputsOf?.(unit);
  if (planned !== undefined) {
    return takesMocksToo ? objectValue(new Map([...entriesOf(mocks?.value), ...entriesOf(planned)])) : planned;
  }
  if (reading.options.isForAnyJob) return unknown;
  const commands = itemsOf(values.get("mock_outputs_allowed_terraform_commands")?.value).map(textOf);
  if (mocks === undefined || !isMapping(mocks.value) || (commands.length > 0 && !commands.includes("plan"))) {
    const detail = "These outputs are in the state of another unit, so what depends on them is unknown.";
    reading.addGap({ kind: "dependency-outputs", subject, detail, range: section.range });
    return unknown;
  }
  const detail = "The mock outputs stand in, as they do in Terragrunt until the other unit is applied.";
  reading.addGap({ kind: "mock-outputs", subject, detail, range: section.range });
  return output === undefined || isMocked ? mocks.value : unknown;
}

import { dirname } from "node:path";
import { error } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Value } from "@tfwalk/hcl/values/value";
import type { Checkout } from "../checkout/checkout";
import { itemsOf, textsIn } from "../evaluation/values";
import { ConfigFile } from "./config-file";
import { isEnabled, unitAt } from "./dependency";
import { configAt, pathsInCommand } from "./functions";
import type { Inputs, Section } from "./merge";
import { Reading, type ReadingOptions } from "./reading";
import { SECTION_TYPES } from "./schema";
import { unitSourceOf, type Source } from "./source";
import { tracedObject, type Traced } from "./traced";

/** A unit that another must wait for. */
export interface UnitDependency {
  /** Undefined where the path is unknown. */
  readonly unit: string | undefined;
  /** `dependency.NAME`, or `dependencies`. */
  readonly subject: string;
  readonly range: Range;
}

/** A Terragrunt unit with all that it includes, evaluated. */
export interface Unit {
  readonly directory: string;
  readonly source: Source;
  readonly inputs: Inputs;
  readonly sections: readonly Section[];
  /** Its arguments outside any block, such as `iam_role`, but for the inputs. */
  readonly attributes: ReadonlyMap<string, Traced>;
  /** Everything but the inputs, by what messages call it. */
  readonly settings: ReadonlyMap<string, Traced>;
  readonly dependencies: readonly UnitDependency[];
  readonly included: readonly string[];
  readonly reading: Reading;
}

export function readUnit(checkout: Checkout, directory: string, options: ReadingOptions): Unit {
  const reading = new Reading(checkout, configAt(checkout.files, directory), options);
  const file = new ConfigFile(reading, reading.path);
  const sections = SECTION_TYPES.flatMap((type) => file.sections(type));
  const attributes = file.settings();
  const settings = new Map(attributes);
  for (const section of sections) {
    const { type, name, values, range } = section;
    settings.set(`the ${type} block${name === "" ? "" : ` ${name}`}`, tracedObject(values, range));
    if (type.endsWith("_hook")) noteHook(section, reading);
  }
  const source = unitSourceOf(valueIn(sections, "terraform", "source"), directory, options.isForAnyJob);
  const dependencies = sections.flatMap((section) => dependenciesIn(section, reading));
  const included = file.includedFiles();
  return { directory, source, inputs: file.inputs(), sections, attributes, settings, dependencies, included, reading };
}

export function valueIn(sections: readonly Section[], type: string, name: string): Traced | undefined {
  return sections.find((section) => section.type === type)?.values.get(name);
}

export function runsFor({ values }: Section, commands: readonly string[]): boolean {
  return itemsOf(values.get("commands")?.value).some((item) => item.kind !== "string" || commands.includes(item.value));
}

function dependenciesIn(section: Section, reading: Reading): UnitDependency[] {
  const { type, name, values, range } = section;
  const at = (path: Value | undefined): string | undefined => unitAt(path, dirname(reading.path), reading);
  if (type === "dependencies")
    return itemsOf(values.get("paths")?.value).map((path) => ({ unit: at(path), subject: type, range }));
  if (type !== "dependency" || !isEnabled(section)) return [];
  if (!values.has("config_path")) {
    reading.diagnostics.push(error("Missing required argument", "A dependency block needs config_path.", range));
    return [];
  }
  return [{ unit: at(values.get("config_path")?.value), subject: `dependency.${name}`, range }];
}

function noteHook(section: Section, reading: Reading): void {
  const { type, name, values, range } = section;
  const words = itemsOf(values.get("execute")?.value).flatMap(textsIn);
  for (const pattern of pathsInCommand(words, dirname(reading.path))) reading.named.push({ pattern, range });
  if (type !== "before_hook" || reading.options.isForAnyJob || !runsFor(section, ["init", "plan"])) return;
  const detail = "This hook is never run, so any file that it would write or change is as it is now.";
  reading.addGap({ kind: "external-command", subject: `before_hook.${name}`, detail, range });
}

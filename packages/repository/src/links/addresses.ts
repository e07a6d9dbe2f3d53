import { resolve } from "node:path";
import type { Body, Expression, ObjectItem } from "@tfwalk/hcl/syntax/ast";
import { stringType } from "@tfwalk/hcl/values/type";
import { unknownFrom } from "@tfwalk/hcl/values/unknown";
import { isSequence, type Value } from "@tfwalk/hcl/values/value";
import type { Placed } from "../evaluation/frame";
import { ANYTHING, isExact, mayBeEqual, patternsOf, patternsOfValue } from "../evaluation/patterns";
import { entriesOf } from "../evaluation/values";

/** Where a state is kept. Each part is a pattern, and two addresses are the same if all their parts are. */
export interface StateAddress {
  readonly backend: string;
  readonly parts: readonly string[];
}

/** Gives the forms of one setting of a backend, such as `bucket` or `workspaces.name`. None where it is not set. */
export type BackendSettings = (name: string) => readonly string[];

interface BackendRule {
  /** The settings that tell states apart, each with its default. One with no default must be given at `init`. */
  readonly settings: Readonly<Record<string, string | undefined>>;
  /** The parts of the address, from those settings in order. */
  locate(values: readonly string[], workspace: string, root: string): string[];
}

const DEFAULT = "default";
const MOST_ADDRESSES = 64;

/** For a backend that puts a workspace's name after a setting of its own. */
function suffixed(settings: BackendRule["settings"], separator: string): BackendRule {
  const locate: BackendRule["locate"] = (values, workspace) =>
    workspace === DEFAULT ? [...values] : [...values.slice(0, -1), `${values.at(-1) ?? ""}${separator}${workspace}`];
  return { settings, locate };
}

const inCloud: BackendRule = {
  settings: { organization: undefined, "workspaces.name": "", "workspaces.prefix": "" },
  locate: ([organization = "", name = "", prefix = ""], workspace) => [organization, name || prefix + workspace],
};

const RULES = new Map<string, BackendRule>([
  [
    "s3",
    {
      settings: { bucket: undefined, key: undefined, workspace_key_prefix: "env:" },
      locate: ([bucket = "", key = "", prefix = ""], workspace) => [
        bucket,
        workspace === DEFAULT ? key : `${prefix}/${workspace}/${key}`,
      ],
    },
  ],
  [
    "gcs",
    {
      settings: { bucket: undefined, prefix: "" },
      locate: ([bucket = "", prefix = ""], workspace) => [bucket, prefix.replace(/^\/+|\/+$/g, ""), workspace],
    },
  ],
  [
    "local",
    {
      settings: { path: "terraform.tfstate", workspace_dir: "terraform.tfstate.d" },
      locate: ([path = "", folder = ""], workspace, root) => {
        const written = workspace === DEFAULT ? path : `${folder}/${workspace}/terraform.tfstate`;
        return [written.startsWith(ANYTHING) ? written : resolve(root, written)];
      },
    },
  ],
  ["azurerm", suffixed({ storage_account_name: undefined, container_name: undefined, key: undefined }, "env:")],
  ["consul", suffixed({ path: undefined }, "-env:")],
  ["http", suffixed({ address: undefined }, "\n")],
  ["kubernetes", suffixed({ namespace: DEFAULT, secret_suffix: undefined }, "\n")],
  ["pg", suffixed({ conn_str: undefined, schema_name: "terraform_remote_state" }, "\n")],
  ["oss", suffixed({ bucket: undefined, prefix: "env:", key: "terraform.tfstate" }, "\n")],
  ["cos", suffixed({ bucket: undefined, prefix: "", key: "terraform.tfstate" }, "\n")],
  ["remote", inCloud],
  ["cloud", inCloud],
]);

/** The settings that a backend needs and that `settings` lacks. */
export function missingSettings(backend: string, settings: BackendSettings): string[] {
  const needed = Object.entries(RULES.get(backend)?.settings ?? {}).filter(([, fallback]) => fallback === undefined);
  return needed.map(([name]) => name).filter((name) => settings(name).length === 0);
}

/** Every address that some settings may mean. `root` is the folder that a relative path starts from. */
export function addressesOf(
  backend: string,
  settings: BackendSettings,
  workspaces: readonly string[],
  root: string,
): StateAddress[] {
  const rule = RULES.get(backend);
  if (rule === undefined) return [{ backend, parts: [ANYTHING] }];
  // A block that is left incomplete gets the rest at `init`, and may get more than it needs.
  const isPartial = missingSettings(backend, settings).length > 0;
  let combinations: string[][] = [[]];
  for (const [name, fallback] of Object.entries(rule.settings)) {
    const written = settings(name);
    const forms =
      written.length > 0 ? written : [fallback === undefined || (isPartial && name === "prefix") ? ANYTHING : fallback];
    const choices = combinations.length * forms.length > MOST_ADDRESSES ? [ANYTHING] : forms;
    combinations = combinations.flatMap((values) => choices.map((choice) => [...values, choice]));
  }
  // An unknown workspace may be the default one, whose state lies elsewhere.
  const names = new Set(
    workspaces.flatMap((name) => (!isExact(name) && mayBeEqual(name, DEFAULT) ? [DEFAULT, name] : name)),
  );
  const family = rule === inCloud ? "cloud" : backend;
  return combinations.flatMap((values) =>
    [...names].map((workspace) => ({ backend: family, parts: rule.locate(values, workspace, root) })),
  );
}

export function mayBeSameState(left: StateAddress, right: StateAddress): boolean {
  if (!isExact(left.backend) || !isExact(right.backend)) return true;
  return (
    left.backend === right.backend && left.parts.every((part, index) => mayBeEqual(part, right.parts[index] ?? ""))
  );
}

export function isExactAddress({ backend, parts }: StateAddress): boolean {
  return isExact(backend) && parts.every(isExact);
}

export function addressKey({ backend, parts }: StateAddress): string {
  return JSON.stringify([backend, parts]);
}

/** Reads settings from an object, in which a nested block may be an object or a list of one. */
export function settingsInValue(object: Value | undefined): BackendSettings {
  return (name) => {
    let value = object;
    for (const step of name.split(".")) {
      const inner = value !== undefined && isSequence(value) ? value.items[0] : value;
      value = inner?.kind === "unknown" ? unknownFrom(stringType, [inner]) : entriesOf(inner).get(step);
    }
    return value === undefined ? [] : patternsOfValue(value);
  };
}

/** Reads settings from an expression. An object is taken apart, which keeps what is known around each unknown. */
export function settingsInExpression(placed: Placed): BackendSettings {
  const { expression, frame, names } = placed;
  if (expression.kind !== "object" || expression.items.some(({ key }) => key.kind !== "string")) {
    return settingsInValue(frame.evaluate(expression, names));
  }
  return (name) => {
    const [first, ...rest] = name.split(".");
    const item = expression.items.findLast(({ key }) => key.kind === "string" && key.value === first);
    const inner = item && { ...placed, expression: item.value };
    return inner === undefined
      ? []
      : rest.length === 0
        ? patternsOf(inner)
        : settingsInExpression(inner)(rest.join("."));
  };
}

/** A body as an object, in which each nested block is an object too. */
export function bodyAsExpression({ attributes, blocks, range }: Body): Expression {
  const item = (name: string, value: Expression): ObjectItem => ({
    key: { kind: "string", value: name, range },
    value,
  });
  const items = [
    ...attributes.map(({ name, expression }) => item(name, expression)),
    ...blocks.map(({ type, body }) => item(type, bodyAsExpression(body))),
  ];
  return { kind: "object", items, range };
}

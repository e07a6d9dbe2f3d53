import type { ProviderProblem } from "@tfwalk/core/providers/problem";
import type { PlannedObject, PlanRequest, ProviderAnswer, ResourceProvider } from "@tfwalk/core/providers/resources";
import { blockValue } from "@tfwalk/core/schemas/implied-type";
import { NONE } from "@tfwalk/hcl/compact";
import { partAt, type ValuePath } from "@tfwalk/core/schemas/parts";
import { NO_BLOCKS, type BlockSchema, type ResourceSchema } from "@tfwalk/core/schemas/schema";
import { readStored } from "@tfwalk/core/schemas/stored";
import { member } from "@tfwalk/core/state/json-fields";
import { identical } from "@tfwalk/hcl/values/identical";
import { valueFromJson } from "@tfwalk/hcl/values/json";
import { dynamicType, stringType } from "@tfwalk/hcl/values/type";
import {
  NOT_NULL,
  nullValue,
  stringValue,
  unknownValue,
  type MappingValue,
  type Value,
} from "@tfwalk/hcl/values/value";

const TYPE = "terraform_data";

const BLOCK: BlockSchema = {
  attributes: new Map([
    ["id", { type: stringType, computed: true }],
    ["input", { type: dynamicType, optional: true }],
    ["output", { type: dynamicType, computed: true }],
    ["triggers_replace", { type: dynamicType, optional: true }],
  ]),
  blocks: NO_BLOCKS,
};
const SCHEMA: ResourceSchema = { version: 0, block: BLOCK };
const TYPE_NAMES = {
  managed: new Set([TYPE]),
  data: new Set(["terraform_remote_state"]),
  ephemeral: new Set<string>(),
};
const NULL = nullValue();
const NEW_ID = unknownValue(stringType, undefined, NOT_NULL);
const COMPUTED = ["id", "output"];
const TRIGGERS = [["triggers_replace"]];

/** The resources of `terraform.io/builtin/terraform`. Its one data source needs a backend, and is never read. */
export const builtinResources: ResourceProvider = {
  schema: {
    configuration: { attributes: new Map(), blocks: NO_BLOCKS },
    resource: (mode, type) => (mode === "managed" && type === TYPE ? SCHEMA : undefined),
    typeNames: (mode) => TYPE_NAMES[mode],
  },
  validate(_mode, _type, { entries }) {
    const set = COMPUTED.filter((name) => entries.get(name)?.kind !== "null");
    if (set.length === 0) return answer(undefined);
    const readOnly = (name: string): ProviderProblem =>
      rejection("read-only-attribute", `"${name}" attribute is read-only`, `${TYPE} sets ${name} itself.`, [name]);
    return { kind: "errors", diagnostics: set.map(readOnly) };
  },
  upgradeState({ attributes }) {
    const value = readStored(BLOCK, attributes);
    if (value !== undefined) return answer({ value });
    const detail = `The stored attributes do not fit ${TYPE}.`;
    return { kind: "errors", diagnostics: [rejection("invalid-state-file", "Invalid state file", detail)] };
  },
  moveState({ type, attributes }) {
    if (type !== "null_resource") {
      const detail = `Only a null_resource can move to ${TYPE}.`;
      return {
        kind: "errors",
        diagnostics: [rejection("unsupported-move", `unsupported move: ${type} -> ${TYPE}`, detail)],
      };
    }
    const [id, triggers] = ["id", "triggers"]
      .map((name) => member(attributes, name))
      .map((json) => json && valueFromJson(json));
    return answer({ value: objectOf(id ?? nullValue(stringType), NULL, NULL, triggers ?? NULL) });
  },
  importedObject: (_type, id) => objectOf(stringValue(id), NULL, NULL, NULL),
  plan: (request) => answer(planData(request)),
  isPure: () => false,
  readData: () => ({ kind: "undecided", cause: "impure", reason: "would have to reach a backend" }),
};

/** A new trigger makes a new object, and a new input a new output. */
function planData({ prior, proposed }: PlanRequest): PlannedObject {
  const read = (object: Value, name: string): Value => partAt(object, name) ?? NULL;
  const input = read(proposed, "input");
  const triggers = read(proposed, "triggers_replace");
  const stays = (value: Value, name: string): boolean => value.whollyKnown && identical(value, read(prior, name));
  const pending = unknownValue(input.type, undefined);
  if (prior.kind === "null" || !stays(triggers, "triggers_replace")) {
    const planned = objectOf(NEW_ID, input, input.kind === "null" ? input : pending, triggers);
    return { planned, requiresReplace: TRIGGERS, legacyTypeSystem: false };
  }
  const planned = stays(input, "input") ? proposed : objectOf(read(proposed, "id"), input, pending, triggers);
  return { planned, requiresReplace: [], legacyTypeSystem: false };
}

function objectOf(id: Value, input: Value, output: Value, triggers: Value): MappingValue {
  return blockValue(
    BLOCK,
    new Map<string, Value>().set("id", id).set("input", input).set("output", output).set("triggers_replace", triggers),
  );
}

function answer<Result>(result: Result): ProviderAnswer<Result> {
  return { kind: "result", result, diagnostics: NONE };
}

function rejection(code: string, summary: string, detail: string, path?: ValuePath): ProviderProblem {
  return { severity: "error", code, summary, detail, path, quotesNothing: true };
}

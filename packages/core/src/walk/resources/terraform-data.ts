import { error, hasErrors, refusal, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import type { Traversal } from "@tfwalk/hcl/syntax/ast";
import { identical } from "@tfwalk/hcl/values/equality";
import { valueFromJson } from "@tfwalk/hcl/values/json";
import { EPHEMERAL, SENSITIVE } from "@tfwalk/hcl/values/marks";
import type { Origin } from "@tfwalk/hcl/values/origin";
import { dynamicType, stringType, type Type } from "@tfwalk/hcl/values/type";
import {
  isMapping,
  isSequence,
  NOT_NULL,
  nullValue,
  objectValue,
  stringValue,
  unknownValue,
  type MappingValue,
  type Value,
} from "@tfwalk/hcl/values/value";
import type { Resource } from "../../config/model";
import type { BlockSchema } from "../../providers/provider";
import { markSensitive, partOf, pathsUnder } from "../../state/paths";
import { member } from "../../state/read";
import { movesBetweenTypes, type StoredInstance } from "../../state/state";
import { fitToSchema } from "../schema";
import { offlineOrigin } from "../unknowns";
import { keepStored } from "./ignore-changes";
import { certaintyOfChange, strongest, type Certainty, type InstanceFacts, type Outcome } from "./outcome";

interface Attributes {
  readonly id: Value;
  readonly input: Value;
  readonly output: Value;
  readonly triggers: Value;
}

const NULL = nullValue();
const SCHEMA: BlockSchema = {
  attributes: new Map([
    ["id", { type: stringType, computed: true }],
    ["input", { type: dynamicType }],
    ["output", { type: dynamicType, computed: true }],
    ["triggers_replace", { type: dynamicType }],
  ]),
  blocks: new Map(),
};

/** Plans the one resource type whose provider is built in, and whose rules are therefore known. */
export function planTerraformData(facts: InstanceFacts): Outcome {
  const diagnostics = checkArguments(facts);
  const written = (name: string): Value => facts.body.attributes.get(name)?.value ?? NULL;
  const [input, triggers] = [written("input"), written("triggers_replace")];
  const created = { id: unknownId(facts, "yes"), input, output: outputFor(input, facts), triggers };
  const before = facts.stored === undefined ? imported(facts.importId) : storedAttributes(facts.stored);
  if (before === undefined || hasErrors(diagnostics)) {
    return { value: toValue(created, facts), action: "create", changes: "no", diagnostics };
  }
  return { ...planChange(facts, before, created), before: toValue(before) };
}

/** OpenTofu checks an attribute's name against the schema before it evaluates, so `try` does not catch a wrong one. */
export function undeclaredAttribute({ steps }: Traversal, consumed: number): Diagnostic | undefined {
  const step = steps[steps[consumed]?.kind === "index" ? consumed + 1 : consumed];
  if (step?.kind !== "attribute" || SCHEMA.attributes.has(step.name)) return undefined;
  return noSuchAttribute(step.name, step.range);
}

/** The built-in provider has one type of each mode, so any other is a mistake. */
export function unknownBuiltinType({ address: { mode, type }, range }: Resource): Diagnostic | undefined {
  if (mode === "managed" ? type === "terraform_data" : mode === "data" && type === "terraform_remote_state")
    return undefined;
  const summary = {
    managed: "Invalid resource type",
    data: "Invalid data source",
    ephemeral: "Invalid ephemeral resource",
  }[mode];
  return error(
    summary,
    'The built-in provider has only resource "terraform_data" and data "terraform_remote_state".',
    range,
  );
}

function noSuchAttribute(name: string, range: Range): Diagnostic {
  const detail = `terraform_data has no attribute named ${name}.${didYouMean(name, SCHEMA.attributes.keys())}`;
  return refusal("Unsupported attribute", detail, range);
}

function planChange(facts: InstanceFacts, before: Attributes, created: Attributes): Outcome {
  const input = withoutIgnored(facts.resource, "input", created.input, before.input);
  const triggers = withoutIgnored(facts.resource, "triggers_replace", created.triggers, before.triggers);
  // The attributes of another type of resource say nothing until the provider has converted them.
  const compare = (after: Value, old: Value): Certainty =>
    movesBetweenTypes(facts.stored) ? "maybe" : certaintyOfChange(identical(after, old), after);
  const [inputChanges, triggersChange] = [compare(input, before.input), compare(triggers, before.triggers)];
  const changedArguments = [
    ...(inputChanges === "no" ? [] : ["input"]),
    ...(triggersChange === "no" ? [] : ["triggers_replace"]),
  ];

  // A null that only changes its type renews the id, but in an update.
  const staysNull = triggers.kind === "null" && before.triggers.kind === "null";
  if (facts.mustReplace === "yes" || (triggersChange === "yes" && !staysNull))
    return { value: toValue(created, facts), action: "replace", changes: "yes", changedArguments };
  const idChanges = strongest([facts.mustReplace, triggersChange]);
  const changes = strongest([idChanges, inputChanges]);
  const id = idChanges === "no" ? before.id : unknownId(facts, idChanges);
  const updated = changes === "no" ? before.output : unknownValue(input.type, originOf(facts, "output", changes));
  const output = idChanges === "yes" ? outputFor(input, facts) : updated;
  const value = toValue({ id, input, output, triggers }, facts);
  if (idChanges === "maybe" || inputChanges === "maybe") return { value, action: "exists", changes, changedArguments };
  const isUpdate = changes === "yes" || !sameSecrets(input, before.input) || !sameSecrets(triggers, before.triggers);
  return { value, action: isUpdate ? "update" : "no-op", changes: isUpdate ? "yes" : "no", changedArguments };
}

function withoutIgnored({ ignoreChanges }: Resource, name: string, written: Value, stored: Value): Value {
  if (ignoreChanges === "all") return keepStored(written, stored, []);
  return ignoreChanges.reduce(
    (kept, path) => (path.name === name ? keepStored(kept, stored, path.steps) : kept),
    written,
  );
}

function checkArguments({ body, resource }: InstanceFacts): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const isPlain = body.blocks.size === 0 && body.attributes.size === Number(body.attributes.has("input"));
  if (!isPlain) fitToSchema(body, SCHEMA, resource.range, diagnostics);
  for (const { name, range } of resource.ignoreChanges === "all" ? [] : resource.ignoreChanges) {
    if (!SCHEMA.attributes.has(name)) diagnostics.push(noSuchAttribute(name, range));
  }
  for (const [name, { value, syntax }] of body.attributes) {
    if (SCHEMA.attributes.get(name)?.computed === true && value.kind !== "null") {
      diagnostics.push(error(`"${name}" attribute is read-only`, `terraform_data sets ${name} itself.`, syntax.range));
    } else if ((value.deepMarks & EPHEMERAL) !== 0) {
      const detail = `${name} is saved in the state, so it cannot hold an ephemeral value.`;
      diagnostics.push(error("Ephemeral value used in non-ephemeral context", detail, syntax.expression.range));
    }
  }
  return diagnostics;
}

function originOf({ address }: InstanceFacts, name: string, changes: Certainty): Origin {
  const subject = `${address}.${name}`;
  return changes === "maybe"
    ? offlineOrigin(subject, "may change, depending on a value that tfwalk lacks")
    : { subject, reason: "is decided during apply", offline: false };
}

function unknownId(facts: InstanceFacts, changes: Certainty): Value {
  return unknownValue(stringType, originOf(facts, "id", changes), NOT_NULL);
}

function outputFor(input: Value, facts: InstanceFacts): Value {
  return input.kind === "null" ? nullValue(input.type) : unknownValue(input.type, originOf(facts, "output", "yes"));
}

function imported(id: string | undefined): Attributes | undefined {
  return id === undefined ? undefined : { id: stringValue(id), input: NULL, output: NULL, triggers: NULL };
}

function storedAttributes({ attributes, sensitivePaths }: StoredInstance): Attributes {
  const read = (name: string, type: Type): Value => {
    const node = member(attributes, name);
    return markSensitive(node === undefined ? NULL : valueFromJson(node, type), pathsUnder(sensitivePaths, name));
  };
  const [input, output] = [read("input", dynamicType), read("output", dynamicType)];
  return { id: read("id", stringType), input, output, triggers: read("triggers_replace", dynamicType) };
}

function toValue({ id, input, output, triggers }: Attributes, facts?: InstanceFacts): MappingValue {
  const entries = new Map<string, Value>();
  entries.set("id", facts?.mocked?.get("id") ?? id).set("input", input);
  entries.set("output", facts?.mocked?.get("output") ?? output).set("triggers_replace", triggers);
  return objectValue(entries);
}

/** A part that only becomes sensitive, or stops being so, makes an update. */
function sameSecrets(after: Value, before: Value | undefined): boolean {
  if (before === undefined || ((after.deepMarks | before.deepMarks) & SENSITIVE) === 0) return true;
  if (((after.marks ^ before.marks) & SENSITIVE) !== 0) return false;
  const parts = isSequence(after) ? after.items.entries() : isMapping(after) ? after.entries : [];
  return [...parts].every(([key, part]) => sameSecrets(part, partOf(before, String(key))));
}

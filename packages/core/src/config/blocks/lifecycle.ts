import type { Attribute, Block, Expression, Traversal } from "@tfwalk/hcl/syntax/ast";
import { keywordOf } from "@tfwalk/hcl/syntax/static";
import { visitUses } from "@tfwalk/hcl/syntax/visit";
import { formatResource, type ResourceAddress } from "../../addresses/resource";
import { subjectOf } from "../../addresses/subject";
import { constantFlag } from "../../decoding/constants";
import { contentOf } from "../../decoding/content";
import type { Decoder } from "../../decoding/decoder";
import { itemsOf, staticReference, stepName, traversalsIn, unquoted } from "../../decoding/names";
import type { Condition, Resource } from "../model";
import { decodeActionTrigger } from "./actions";
import { decodeConditions } from "./condition";
import { lifecycleSchema } from "./schema";

type Rules = "preconditions" | "postconditions" | "ignoreChanges" | "replaceTriggeredBy" | "actionTriggers";
type Destroying =
  "preventDestroy" | "preventDestroyIf" | "skipDestroy" | "createBeforeDestroy" | "createBeforeDestroyRange";

export interface Lifecycle extends Pick<Resource, Rules | Destroying | "foreign"> {
  readonly enabled: Attribute | undefined;
}

const NO_LIFECYCLE: Lifecycle = {
  enabled: undefined,
  preconditions: [],
  postconditions: [],
  preventDestroy: false,
  preventDestroyIf: undefined,
  skipDestroy: false,
  actionTriggers: [],
  createBeforeDestroy: false,
  createBeforeDestroyRange: undefined,
  ignoreChanges: [],
  replaceTriggeredBy: [],
  foreign: [],
};

/** The first names of references to what is not a resource. */
const NOT_RESOURCES = ["var", "local", "module", "path", "terraform", "tofu", "self", "count", "each"];

export function decodeLifecycle(block: Block | undefined, address: ResourceAddress, decoder: Decoder): Lifecycle {
  if (block === undefined) return NO_LIFECYCLE;
  const { attributes, blocks, foreign } = contentOf(block, lifecycleSchema, decoder);
  const conditions = (type: string): readonly Condition[] => {
    const decoded = decodeConditions(blocks, type, decoder);
    for (const condition of decoded) checkNotOwnAddress(condition, type, address, decoder);
    return decoded;
  };
  const common = {
    enabled: attributes.get("enabled"),
    preconditions: conditions("precondition"),
    postconditions: conditions("postcondition"),
    foreign,
  };
  const triggers = blocks.filter(({ type }) => type === "action_trigger");
  if (address.mode !== "managed") {
    for (const { range } of triggers)
      decoder.error("Unsupported block type", "Only a resource block can trigger an action.", range);
    for (const attribute of attributes.values()) checkUnmanaged(attribute, block, address, decoder);
    return { ...NO_LIFECYCLE, ...common };
  }
  const preventDestroy = attributes.get("prevent_destroy");
  const isComputed = preventDestroy !== undefined && !isConstant(preventDestroy.expression);
  if (isComputed) checkSameForAll(preventDestroy, decoder);
  return {
    ...common,
    preventDestroy: !isComputed && constantFlag(preventDestroy, decoder) === true,
    createBeforeDestroy: constantFlag(attributes.get("create_before_destroy"), decoder) ?? false,
    createBeforeDestroyRange: attributes.get("create_before_destroy")?.range,
    ignoreChanges: decodeIgnoreChanges(attributes.get("ignore_changes"), decoder),
    replaceTriggeredBy: itemsOf(attributes.get("replace_triggered_by"), decoder).filter((item) =>
      isTrigger(item, decoder),
    ),
    preventDestroyIf: isComputed ? preventDestroy.expression : undefined,
    skipDestroy: constantFlag(attributes.get("destroy"), decoder) === false,
    actionTriggers: triggers.map((trigger) => decodeActionTrigger(trigger, decoder)),
  };
}

function checkSameForAll(attribute: Attribute, decoder: Decoder): void {
  for (const { name, range } of traversalsIn(attribute)) {
    if (name !== "count" && name !== "each") continue;
    const detail = `prevent_destroy also protects instances that are no longer declared, so it cannot use ${name}.`;
    decoder.error("Invalid reference in prevent_destroy", detail, range);
  }
}

function isConstant(expression: Expression): boolean {
  let uses = 0;
  const count = (): void => {
    uses++;
  };
  visitUses(expression, { traversal: count, call: count });
  return uses === 0;
}

function checkUnmanaged({ name, range }: Attribute, block: Block, { mode }: ResourceAddress, decoder: Decoder): void {
  if (name === "enabled") return;
  const detail = `${name} applies only to a resource block. Remove it.`;
  if (mode === "data") decoder.error("Invalid data resource lifecycle argument", detail, range);
  else decoder.error("Invalid lifecycle configuration for ephemeral resource", detail, block.range);
}

function checkNotOwnAddress(rule: Condition, type: string, address: ResourceAddress, decoder: Decoder): void {
  const own = formatResource(address);
  for (const expression of [rule.condition, rule.errorMessage]) {
    if (!traversalsIn(expression).some((use) => resourceNamedBy(use) === own)) continue;
    const detail = `A ${type} of ${own} cannot refer to it by name. A postcondition can use self.`;
    decoder.error(`Invalid reference in ${type}`, detail, expression.range);
  }
}

function resourceNamedBy(use: Traversal): string {
  const [first, second] = [stepName(use, 0), stepName(use, 1)];
  if (use.name === "resource") return [first, second].join(".");
  return (use.name === "data" || use.name === "ephemeral" ? [use.name, first, second] : [use.name, first]).join(".");
}

function decodeIgnoreChanges(attribute: Attribute | undefined, decoder: Decoder): Resource["ignoreChanges"] {
  if (attribute !== undefined && keywordOf(attribute.expression) === "all") return "all";
  return itemsOf(attribute, decoder).flatMap((item) => {
    if (item.kind !== "string" || item.value !== "*") return staticReference(unquoted(item, decoder), decoder) ?? [];
    decoder.error("Invalid ignore_changes wildcard", "To ignore every change, write ignore_changes = all.", item.range);
    return [];
  });
}

function isTrigger(expression: Expression, decoder: Decoder): boolean {
  const uses = traversalsIn(expression);
  for (const meaning of uses.map(subjectOf)) if (meaning.kind === "malformed") decoder.report([meaning.diagnostic]);
  const others = uses.filter(({ name }) => NOT_RESOURCES.includes(name));
  for (const use of others) {
    const { name } = use;
    if (isInstanceKey(use)) continue;
    const what = name === "each" || name === "count" ? `${name} reference` : "reference";
    const detail = "Only resources, count.index and each.key can stand here. Put other values in a terraform_data.";
    decoder.error(`Invalid ${what} in replace_triggered_by expression`, detail, expression.range);
  }
  if (uses.length - others.length === 1) return true;
  decoder.error("Invalid replace_triggered_by expression", "Name exactly one resource in each item.", expression.range);
  return false;
}

export function isInstanceKey(use: Traversal): boolean {
  return (use.name === "count" && stepName(use, 0) === "index") || (use.name === "each" && stepName(use, 0) === "key");
}

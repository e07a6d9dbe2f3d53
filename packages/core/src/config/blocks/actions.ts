import type { Block, Expression } from "@tfwalk/hcl/syntax/ast";
import { keywordOf } from "@tfwalk/hcl/syntax/static";
import { namePathOf } from "../../addresses/parse-instance";
import { contentOf } from "../../decoding/content";
import { extentOf, type Decoder } from "../../decoding/decoder";
import { itemsOf } from "../../decoding/names";
import type { Action, ActionTrigger } from "../model";
import { decodeProviderReference, decodeRepetition, impliedProvider } from "./meta-arguments";
import { actionSchema, actionTriggerSchema } from "./schema";

const EVENTS = ["create", "update", "destroy"].flatMap((change) => [`before_${change}`, `after_${change}`]);

export function decodeAction(block: Block, decoder: Decoder): Action {
  const {
    range,
    labels: [type = "", name = ""],
  } = block;
  const address = `action.${type}.${name}`;
  const { attributes, blocks } = contentOf(block, actionSchema, decoder);
  decoder.checkName(type, "action type name", range);
  decoder.checkName(name, "action name", range);
  decoder.unevaluated(address, "A plan does not say whether it runs, or with what.", range);
  const provider = attributes.get("provider")?.expression;
  return {
    kind: "action",
    address,
    range,
    extent: extentOf(block),
    config: decoder.single(blocks, "config")?.body,
    repetition: decodeRepetition(attributes, undefined, decoder),
    provider: (provider && decodeProviderReference(provider, decoder)) ?? impliedProvider(type, range, decoder),
  };
}

export function decodeActionTrigger(block: Block, decoder: Decoder): ActionTrigger {
  const { attributes } = contentOf(block, actionTriggerSchema, decoder);
  return {
    events: itemsOf(attributes.get("events"), decoder).flatMap((item) => decodeEvent(item, decoder)),
    condition: attributes.get("condition")?.expression,
    actions: itemsOf(attributes.get("actions"), decoder).flatMap((item) => decodeTriggered(item, decoder)),
  };
}

function decodeEvent(expression: Expression, decoder: Decoder): string[] {
  const event = keywordOf(expression) ?? "";
  if (EVENTS.includes(event)) return [event];
  const summary = { code: "invalid-event-value", text: `Invalid "event" value ${event}`.trim() };
  decoder.error(summary, `Write one of ${EVENTS.join(", ")}, with no quotes.`, expression.range);
  return [];
}

function decodeTriggered(expression: Expression, decoder: Decoder): ActionTrigger["actions"] {
  const { range } = expression;
  const path = namePathOf(expression);
  const [type, name, key, ...extra] = path?.name === "action" ? path.steps : [];
  if (type?.kind === "attribute" && name?.kind === "attribute" && key?.kind !== "attribute" && extra.length === 0) {
    return [{ address: `action.${type.name}.${name.name}`, key: key?.key, range }];
  }
  decoder.error("Invalid action expression", "Name an action of this module, such as action.TYPE.NAME.", range);
  return [];
}

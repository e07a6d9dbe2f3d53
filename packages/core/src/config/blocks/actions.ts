import type { Attribute, Block } from "@tfwalk/hcl/syntax/ast";
import type { Foreign } from "../model";
import { stepName, traversalsIn } from "../../decoding/names";

/**
 * Terraform's actions have no vertex, so a resource takes on the references of those that it triggers. This puts them,
 * and the trigger's condition, in place of each `action_trigger`, whose other arguments only look like references.
 * `actions` are the module's `action` blocks, by `TYPE.NAME`.
 */
export function inlineActions(foreign: Foreign, actions: ReadonlyMap<string, Block>): Foreign {
  return foreign.flatMap((item) => {
    if (!("body" in item) || item.type !== "action_trigger") return item;
    return item.body.attributes.flatMap((attribute) => {
      if (attribute.name === "actions") return triggered(attribute, actions);
      return attribute.name === "condition" ? attribute : [];
    });
  });
}

function triggered(list: Attribute, actions: ReadonlyMap<string, Block>): Foreign {
  return traversalsIn(list).flatMap((use): Foreign => {
    // Anything else is part of an action's key.
    if (use.name !== "action") return [{ name: list.name, expression: use, range: use.range }];
    const body = actions.get([stepName(use, 0), stepName(use, 1)].join("."))?.body;
    return body === undefined ? [] : [...body.attributes.filter(({ name }) => name !== "provider"), ...body.blocks];
  });
}

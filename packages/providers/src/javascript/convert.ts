import type { Limits } from "@tfwalk/core/limits";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { convert } from "@tfwalk/hcl/values/convert";
import { valueFromData } from "@tfwalk/hcl/values/data";
import type { Numeric } from "@tfwalk/hcl/values/number";
import type { Type } from "@tfwalk/hcl/values/type";
import { isMapping, isSequence, type Value } from "@tfwalk/hcl/values/value";

/** JSON that a script's JSON.parse reads as this wholly known value. */
export function toScriptJson(value: Value, toFloat: (number: Numeric) => number): string {
  if (isSequence(value)) return `[${value.items.map((item) => toScriptJson(item, toFloat)).join(",")}]`;
  if (isMapping(value)) {
    const members = Array.from(value.entries, ([key, item]) => `${JSON.stringify(key)}:${toScriptJson(item, toFloat)}`);
    return `{${members.join(",")}}`;
  }
  if (value.kind === "number") return String(toFloat(value.value)).replace("Infinity", "1e999");
  return value.kind === "string" || value.kind === "bool" ? JSON.stringify(value.value) : "null";
}

/** A script's result as the type that its function declares. */
export function fromScriptJson(json: string, type: Type, limits: Limits): Value {
  return fitResult(valueFromData(JSON.parse(json), limits), type, "@returns");
}

/** `declaration` is what the message calls the type, as its author wrote it. */
export function fitResult(value: Value, type: Type, declaration: string): Value {
  try {
    rejectLooseFit(value, type);
    return convert(value, type);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    throw new ValueError(`the result does not fit the function's ${declaration} type: ${error.message}`);
  }
}

/** Conversion would read a number out of a string, and drop attributes. Either would hide a mistake in the script. */
function rejectLooseFit(value: Value, type: Type | undefined): void {
  if (type === undefined || type.kind === "dynamic") return;
  if (value.kind === "string" && (type.kind === "number" || type.kind === "bool")) {
    throw new ValueError(`a ${type.kind} is required, but the script gave a string`);
  }
  if (isSequence(value)) {
    for (const [index, item] of value.items.entries()) {
      rejectLooseFit(item, type.kind === "tuple" ? type.elements[index] : elementOf(type));
    }
  } else if (isMapping(value)) {
    for (const [key, item] of value.entries) {
      if (type.kind === "object" && !type.attributes.has(key)) {
        throw new ValueError(`the type has no attribute ${JSON.stringify(key)}`);
      }
      rejectLooseFit(item, type.kind === "object" ? type.attributes.get(key) : elementOf(type));
    }
  }
}

function elementOf(type: Type): Type | undefined {
  return "element" in type ? type.element : undefined;
}

import { ValueError } from "../diagnostics/failure";
import { convert } from "../values/convert";
import { valueToJson } from "../values/json";
import { isInteger, type Numeric } from "../values/number";
import { boolType, numberType, stringType, type Type } from "../values/type";
import { stringValue, type Value } from "../values/value";
import { typeKind } from "./arguments";
import type { CallContext } from "./define";
import { formatFloat, formatGeneral, formatInteger } from "./format-number";
import type { Verb } from "./format-string";
import { countGraphemes, sliceGraphemes } from "./graphemes";

/** `value` is wholly known. Messages name a verb by its place, since the format string may be a secret. */
export function formatVerb(verb: Verb, value: Value, context: CallContext): string {
  context.reserve(verb.width);
  switch (verb.letter) {
    case "v":
      return pad(verb.flags.includes("#") ? valueToJson(value) : naturalText(value), verb);
    case "s":
      return pad(textFor(verb, value), verb);
    case "q":
      return pad(valueToJson(stringValue(textFor(verb, value))), verb);
    case "t":
      return valueToJson(convertFor(verb, value, boolType));
    case "b":
    case "d":
    case "o":
    case "x":
    case "X": {
      const number = numberFor(verb, value, context);
      if (!isInteger(number)) throw unsuitable(verb, "a whole number");
      return formatInteger(number, verb);
    }
    case "e":
    case "E":
    case "f":
    case "g":
    case "G":
      return formatFloat(numberFor(verb, value, context), verb);
    default:
      throw new ValueError(`the verb for value ${verb.position} does not exist; %v prints any value`);
  }
}

function naturalText(value: Value): string {
  if (value.kind === "string") return value.value;
  return value.kind === "number" ? formatGeneral(value.value) : valueToJson(value);
}

function textFor(verb: Verb, value: Value): string {
  const text = naturalText(convertFor(verb, value, stringType));
  return verb.precision === undefined || verb.precision === 0 ? text : sliceGraphemes(text, 0, verb.precision);
}

function numberFor(verb: Verb, value: Value, context: CallContext): Numeric {
  context.reserve(verb.precision ?? 0);
  const number = convertFor(verb, value, numberType);
  if (number.kind !== "number") throw unsuitable(verb, "a number");
  return number.value;
}

function convertFor(verb: Verb, value: Value, type: Type): Value {
  if (value.kind === type.kind) return value;
  if (value.kind === "null") throw unsuitable(verb, `a ${type.kind}, not null`);
  try {
    return convert(value, type);
  } catch (error) {
    throw error instanceof ValueError ? unsuitable(verb, `a ${type.kind}, not this ${typeKind(value)}`) : error;
  }
}

function unsuitable({ position }: Verb, needed: string): ValueError {
  return new ValueError(`the verb for value ${position} needs ${needed}`);
}

function pad(text: string, { flags, width }: Verb): string {
  if (width === 0) return text;
  const padding = (flags.includes("0") ? "0" : " ").repeat(Math.max(0, width - countGraphemes(text)));
  return flags.includes("-") ? text + padding : padding + text;
}

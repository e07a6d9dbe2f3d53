import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { DECLARED_SECRET, MAY_BE_SET } from "@tfwalk/hcl/values/marks";
import { isInteger, toDouble } from "@tfwalk/hcl/values/number";
import { boolType, numberType } from "@tfwalk/hcl/values/type";
import { describeType } from "@tfwalk/hcl/values/type-text";
import { isMapping, type SequenceValue, type Value } from "@tfwalk/hcl/values/value";
import type { Repetition } from "../config/model";
import { convertOrExplain } from "./conversion";
import type { Expansion } from "./expansion";
import { describeOrigin } from "./unknowns";

type Decoded = Expansion | Diagnostic;

/** Reads the value of `count`, `for_each` or `enabled`. */
export function decodeRepetition(kind: Repetition["kind"], value: Value, range: Range): Decoded {
  const invalid = (detail: string): Diagnostic => error(`Invalid ${kind} argument`, detail, range);
  const unknown = ({ origin }: Value): Decoded =>
    origin?.offline === true
      ? { kind: "deferred", origin }
      : invalid(
          `Instances are fixed while planning, but ${kind} depends on ${describeOrigin(origin)}. ` +
            "Base it on variables or on arguments that are written in the configuration.",
        );
  const context = { invalid, unknown, range };
  if (value.kind === "null") return invalid(`${kind} cannot be null.`);
  if (kind === "count") return decodeCount(value, context);
  if ((value.marks & DECLARED_SECRET) !== 0) {
    return invalid(
      `${kind} cannot be sensitive or ephemeral, since the addresses of the instances would give it away.`,
    );
  }
  return kind === "enabled" ? decodeEnabled(value, context) : decodeForEach(value, context);
}

interface Context {
  readonly range: Range;
  readonly invalid: (detail: string) => Diagnostic;
  readonly unknown: (value: Value) => Decoded;
}

function decodeCount(given: Value, { invalid, unknown, range }: Context): Decoded {
  const count = convertOrExplain(given, numberType);
  if (typeof count === "string") return error("Incorrect value type", `count must be a number: ${count}`, range);
  if (count.kind !== "number") return unknown(count);
  if (!isInteger(count.value) || toDouble(count.value) < 0) return invalid("count must be a whole number, 0 or more.");
  return { kind: "count", count: toDouble(count.value) };
}

function decodeEnabled(given: Value, { invalid, unknown }: Context): Decoded {
  const enabled = convertOrExplain(given, boolType);
  if (typeof enabled === "string") return invalid(`enabled must be true or false: ${enabled}`);
  if (enabled.kind !== "bool") return unknown(enabled);
  return { kind: enabled.value ? "single" : "disabled" };
}

function decodeForEach(value: Value, context: Context): Decoded {
  if (isMapping(value)) return eachOf(value.entries, value);
  if (value.kind === "set") return decodeSet(value, context);
  if (value.kind === "unknown" && ["dynamic", "map", "object", "set"].includes(value.type.kind)) {
    return context.unknown(value);
  }
  if ((value.marks & MAY_BE_SET) !== 0) {
    const reason = "is a set only if its provider says so (toset() would settle that)";
    return { kind: "deferred", origin: { subject: "the given collection", reason, offline: true } };
  }
  const advice = value.kind === "list" || value.kind === "tuple" ? " Wrap it in toset(), or build a map." : "";
  return context.invalid(`for_each takes a map or a set of strings, not ${describeType(value.type)}.${advice}`);
}

function decodeSet(set: SequenceValue, { invalid, unknown }: Context): Decoded {
  if (!set.whollyKnown) return unknown(set);
  const entries = new Map<string, Value>();
  for (const item of set.items) {
    if (item.kind === "null") return invalid("A set for for_each cannot hold null.");
    if (item.kind !== "string") return invalid(`for_each takes a set of strings, not ${describeType(set.type)}.`);
    entries.set(item.value, item);
  }
  return eachOf(entries, set);
}

function eachOf(entries: ReadonlyMap<string, Value>, { marks }: Value): Expansion {
  if (marks === 0) return { kind: "for_each", entries };
  return { kind: "for_each", entries: new Map(Array.from(entries, ([key, value]) => [key, withMarks(value, marks)])) };
}

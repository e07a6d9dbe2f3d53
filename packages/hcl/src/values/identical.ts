import { isInteger, numbersEqual, toBigInt } from "./number";
import { formatNumber } from "./number-text";
import { typesEqual } from "./type-compare";
import { formatType } from "./type-text";
import type { Value } from "./value";

/** Whether they have the same type and the same parts. Marks make no difference; unknowns of one type are alike. */
export function identical(left: Value, right: Value): boolean {
  if (left === right) return true;
  switch (left.kind) {
    case "string":
    case "bool":
      return right.kind === left.kind && left.value === right.value;
    case "number":
      return right.kind === "number" && numbersEqual(left.value, right.value);
    case "null":
    case "unknown":
      return right.kind === left.kind && typesEqual(left.type, right.type);
    case "list":
    case "set":
    case "tuple":
      if (right.kind !== left.kind || left.items.length !== right.items.length) return false;
      if (left.items.length === 0) return typesEqual(left.type, right.type);
      return left.items.every((item, index) => identical(item, right.items[index] ?? item));
    case "map":
    case "object":
      if (right.kind !== left.kind || left.entries.size !== right.entries.size) return false;
      for (const [key, entry] of left.entries) {
        const other = right.entries.get(key);
        if (other === undefined || !identical(entry, other)) return false;
      }
      return left.entries.size > 0 || typesEqual(left.type, right.type);
  }
}

/** Text that two values share exactly when they are `identical`. It holds secrets, so it must never be shown. */
export function valueKey(value: Value): string {
  switch (value.kind) {
    case "string":
      return `"${value.value.length}:${value.value}`;
    case "number":
      if (typeof value.value === "number") return String(value.value);
      return isInteger(value.value) ? String(toBigInt(value.value)) : formatNumber(value.value);
    case "bool":
      return String(value.value);
    case "null":
    case "unknown":
      return `${value.kind} ${formatType(value.type)}`;
    case "list":
    case "set":
    case "tuple":
      return value.items.length === 0 ? formatType(value.type) : `${value.kind}[${value.items.map(valueKey).join()}]`;
    case "map":
    case "object": {
      let entries = "";
      value.entries.forEach((entry, key) => (entries += `${key.length}:${key}${valueKey(entry)},`));
      return entries === "" ? formatType(value.type) : `${value.kind}{${entries}}`;
    }
  }
}

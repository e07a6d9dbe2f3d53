import { randomUUID } from "node:crypto";

/** A number with all its digits, since OpenTofu's have more than a double holds. */
class Digits {
  constructor(text) {
    this.text = text;
  }
  toString() {
    return this.text;
  }
  toJSON() {
    return TAG + this.text;
  }
}

// On its way through JSON, a number is a string that starts with this.
const TAG = randomUUID();

export function parse(text) {
  const tagged = text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\w.+-]*)/g, (token, number) =>
    number ? `"${TAG}${number}"` : token,
  );
  return JSON.parse(tagged, (_key, value) =>
    typeof value === "string" && value.startsWith(TAG) ? new Digits(value.slice(TAG.length)) : value,
  );
}

const untagged = (text) => text?.replace(new RegExp(`"${TAG}([^"]+)"`, "g"), "$1");

export const stringify = (value, indent) => untagged(JSON.stringify(value, undefined, indent));

export const isComposite = (value) => typeof value === "object" && value !== null && !(value instanceof Digits);

/** Whether two values are the same, in whatever order their keys are. */
export function isSame(left, right) {
  const sorted = (_key, value) =>
    isComposite(value) && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return untagged(JSON.stringify(left, sorted)) === untagged(JSON.stringify(right, sorted));
}

import type { Data } from "@tfwalk/hcl/values/data";
import { SECRET, SENSITIVE } from "@tfwalk/hcl/values/marks";
import { mapEntries } from "@tfwalk/hcl/values/parts";
import { reportValue } from "@tfwalk/hcl/values/report";
import { isMapping, isSequence, type Value } from "@tfwalk/hcl/values/value";

export type Json = Readonly<Record<string, Data>>;

/** An object without the members that OpenTofu leaves out: those that are undefined. */
export function present(members: Readonly<Record<string, Data | undefined>>): Json {
  return Object.fromEntries(
    Object.entries(members).filter((member): member is [string, Data] => member[1] !== undefined),
  );
}

export function unlessEmpty<Whole extends readonly Data[] | Json>(whole: Whole): Whole | undefined {
  return Object.keys(whole).length === 0 ? undefined : whole;
}

/** Writes values in the three parts that OpenTofu's JSON has for each. */
export class ValueWriter {
  readonly showSensitive: boolean;

  constructor(showSensitive: boolean) {
    this.showSensitive = showSensitive;
  }

  data(value: Value | undefined): Data {
    return value === undefined ? null : reportValue(value, this).value;
  }

  type(value: Value): Data {
    return reportValue(value, this).type as Data;
  }

  /** Unlike a report's mask, this has an empty collection for each part that is wholly known. */
  unknown(value: Value): Data {
    if (value.kind === "unknown") return true;
    return this.#isHidden(value) ? !value.whollyKnown : maskOfParts(value, (part) => this.unknown(part));
  }

  sensitive(value: Value | undefined): Data {
    if (value === undefined) return false;
    if ((value.marks & SENSITIVE) !== 0 || this.#isHidden(value)) return true;
    if (value.kind !== "unknown") return maskOfParts(value, (part) => this.sensitive(part));
    const { kind } = value.type;
    return kind === "map" || kind === "object"
      ? {}
      : kind === "list" || kind === "set" || kind === "tuple"
        ? []
        : false;
  }

  #isHidden({ marks }: Value): boolean {
    return !this.showSensitive && (marks & SECRET) !== 0;
  }
}

function maskOfParts(value: Value, maskOf: (part: Value) => Data): Data {
  if (isSequence(value)) return value.items.map(maskOf);
  return (
    isMapping(value) && Object.fromEntries([...mapEntries(value.entries, maskOf)].filter(([, mask]) => mask !== false))
  );
}

import { valueKey } from "./identical";
import { withForm } from "./marking";
import { mapEntries } from "./parts";
import { remembering } from "./remember";
import { isNotNull, refineNotNull } from "./unknown";
import { isMapping, isSequence, objectValue, tupleValue, UnknownValue, type Value } from "./value";

/** The defaults of the `optional` attributes in a type constraint, shaped like the type. */
export interface Defaults {
  /** For each element of a list, set or map. */
  readonly each?: Defaults | undefined;
  /** For the elements of a tuple by index, or the attributes of an object by name. */
  readonly parts?: ReadonlyMap<string | number, Defaults | undefined>;
  /** What replaces an attribute that is absent or null. */
  readonly values?: ReadonlyMap<string, Value>;
}

/** The result is made of tuples and objects, which the conversion that follows gives their types. */
export function applyDefaults(value: Value, defaults: Defaults | undefined): Value {
  return defaults === undefined ? value : fillIn(value, defaults);
}

/** Text that two sets of defaults share only if they fill in the same. */
export function defaultsKey({ each, parts = new Map(), values = new Map() }: Defaults): string {
  const ofParts = Array.from(parts, ([key, part]) => `${JSON.stringify(key)}${part ? defaultsKey(part) : ""}`);
  const ofValues = Array.from(values, ([name, value]) => `${JSON.stringify(name)}${valueKey(value)}`);
  return `(${each ? defaultsKey(each) : ""};${ofParts.join()};${ofValues.join()})`;
}

const fillIn = remembering(withDefaults);

function withDefaults(value: Value, defaults: Defaults): Value {
  const inPart = (part: Value, key: string | number): Value =>
    applyDefaults(part, defaults.each ?? defaults.parts?.get(key));
  if (isSequence(value)) return withForm(tupleValue(value.items.map(inPart)), value.marks);
  if (isMapping(value)) {
    const entries = mapEntries(value.entries, inPart);
    for (const [name, fallback] of defaults.values ?? []) entries.set(name, orDefault(entries.get(name), fallback));
    return withForm(objectValue(entries), value.marks);
  }
  if (value.kind !== "unknown" || value.refinements.attributes === undefined) return value;
  // An attribute that an open object does not list may be there all the same, so it gets no default.
  const attributes = mapEntries(value.refinements.attributes, (part, name) => {
    const fallback = defaults.values?.get(name);
    return fallback === undefined ? inPart(part, name) : orDefault(inPart(part, name), fallback);
  });
  return new UnknownValue(value.type, value.origin, { ...value.refinements, attributes }, value.marks);
}

function orDefault(given: Value | undefined, fallback: Value): Value {
  if (given === undefined || given.kind === "null") return fallback;
  return isNotNull(fallback) ? refineNotNull(given) : given;
}

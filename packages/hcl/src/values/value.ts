import { FULL_PRECISION } from "./big-float";
import { NO_MARKS, type Marks } from "./marks";
import type { Numeric } from "./number";
import type { Origin } from "./origin";
import { PART_SIZE, summarise, type CollectionSummary, type Summary } from "./summary";
import { compareText, normalise } from "./text";
import { boolType, dynamicType, numberType, objectType, stringType, tupleType, type Type } from "./type";
import { measureType } from "./type-measure";

export type Value = StringValue | NumberValue | BoolValue | NullValue | UnknownValue | SequenceValue | MappingValue;

// Values are made and read more than anything else. So no class here extends another, and what is the same for all the
// values of a class is data on its prototype, where a getter would cost a call.
const LEAF = { whollyKnown: true, origin: undefined, depth: 0 };

export class StringValue implements Summary {
  readonly kind = "string";
  readonly value: string;
  readonly marks: Marks;
  readonly deepMarks: Marks;
  readonly size: number;
  declare readonly type: Type;
  declare readonly whollyKnown: boolean;
  declare readonly origin: undefined;
  declare readonly depth: number;

  /** `value` must be in NFC already; `stringValue` sees to that. */
  constructor(value: string, marks: Marks) {
    this.value = value;
    this.marks = this.deepMarks = marks;
    this.size = PART_SIZE + value.length;
  }
}
Object.assign(StringValue.prototype, LEAF, { type: stringType });

export class NumberValue implements Summary {
  readonly kind = "number";
  readonly value: Numeric;
  /** The bits of its mantissa. An operator rounds to the greater precision of its operands. */
  readonly precision: number;
  readonly marks: Marks;
  readonly deepMarks: Marks;
  readonly size: number;
  declare readonly type: Type;
  declare readonly whollyKnown: boolean;
  declare readonly origin: undefined;
  declare readonly depth: number;

  constructor(value: Numeric, marks: Marks, precision = typeof value === "number" ? FULL_PRECISION : value.precision) {
    this.value = value;
    this.precision = precision;
    this.marks = this.deepMarks = marks;
    // A decimal digit holds a little over three bits.
    this.size = PART_SIZE + (typeof value === "number" ? 0 : Math.abs(value.exponent) >> 2);
  }
}
Object.assign(NumberValue.prototype, LEAF, { type: numberType });

export class BoolValue implements Summary {
  readonly kind = "bool";
  readonly value: boolean;
  readonly marks: Marks;
  readonly deepMarks: Marks;
  declare readonly size: number;
  declare readonly type: Type;
  declare readonly whollyKnown: boolean;
  declare readonly origin: undefined;
  declare readonly depth: number;

  constructor(value: boolean, marks: Marks) {
    this.value = value;
    this.marks = this.deepMarks = marks;
  }
}
Object.assign(BoolValue.prototype, LEAF, { type: boolType, size: PART_SIZE });

export class NullValue implements Summary {
  readonly kind = "null";
  readonly type: Type;
  readonly marks: Marks;
  readonly deepMarks: Marks;
  readonly size: number;
  readonly depth: number;
  readonly whollyKnown: boolean = true;
  readonly origin = undefined;

  constructor(type: Type, marks: Marks) {
    const { parts, depth } = measureType(type);
    this.type = type;
    this.marks = this.deepMarks = marks;
    this.size = PART_SIZE * parts;
    this.depth = depth;
  }
}

export interface Bound {
  readonly value: Numeric;
  readonly inclusive: boolean;
}

/** What is known of an unknown. */
export interface Refinements {
  readonly notNull?: boolean | undefined;
  readonly prefix?: string | undefined;
  readonly lower?: Bound | undefined;
  readonly upper?: Bound | undefined;
  readonly minLength?: number | undefined;
  readonly maxLength?: number | undefined;
  /**
   * Makes it an open object: it has these attributes, and others that nobody here can list. It is an unknown, so
   * that code which has no rule for open objects answers "unknown" instead of taking a part for the whole.
   */
  readonly attributes?: ReadonlyMap<string, Value> | undefined;
}

export class UnknownValue implements Summary {
  readonly kind = "unknown";
  readonly type: Type;
  readonly origin: Origin | undefined;
  readonly refinements: Refinements;
  readonly marks: Marks;
  readonly deepMarks: Marks;
  readonly size: number;
  readonly depth: number;
  readonly whollyKnown: boolean = false;

  constructor(type: Type, origin: Origin | undefined, refinements: Refinements, marks: Marks) {
    const { parts, depth } = measureType(type);
    this.type = type;
    this.origin = origin;
    this.refinements = refinements;
    this.marks = marks;
    this.deepMarks = marks;
    this.size = PART_SIZE * parts;
    this.depth = depth;
    if (refinements.attributes === undefined) return;
    for (const attribute of refinements.attributes.values()) {
      this.deepMarks |= attribute.deepMarks;
      this.size += attribute.size;
      this.depth = Math.max(this.depth, attribute.depth + 1);
    }
  }
}

export class SequenceValue implements CollectionSummary {
  readonly kind: "list" | "set" | "tuple";
  readonly items: readonly Value[];
  declare readonly marks: Marks;
  declare readonly deepMarks: Marks;
  declare readonly partMarks: Marks;
  declare readonly whollyKnown: boolean;
  declare readonly origin: Origin | undefined;
  declare readonly size: number;
  declare readonly depth: number;
  private knownType: Type | undefined;

  /** A set's items must be distinct, unmarked and in order already; `setValue` sees to that. */
  constructor(
    kind: SequenceValue["kind"],
    items: readonly Value[],
    type: Type | undefined,
    marks: Marks,
    like?: SequenceValue,
  ) {
    this.kind = kind;
    this.items = items;
    this.knownType = type;
    summarise(this, items, marks, like);
  }

  get type(): Type {
    return (this.knownType ??= tupleType(this.items.map((item) => item.type)));
  }

  remarked(marks: Marks): SequenceValue {
    return new SequenceValue(this.kind, this.items, this.knownType, marks, this);
  }
}

export class MappingValue implements CollectionSummary {
  readonly kind: "map" | "object";
  /** In key order. */
  readonly entries: ReadonlyMap<string, Value>;
  declare readonly marks: Marks;
  declare readonly deepMarks: Marks;
  declare readonly partMarks: Marks;
  declare readonly whollyKnown: boolean;
  declare readonly origin: Origin | undefined;
  declare readonly size: number;
  declare readonly depth: number;
  private knownType: Type | undefined;

  /** `entries` must be in key order already; `mapValue` and `objectValue` see to that. */
  constructor(
    kind: MappingValue["kind"],
    entries: ReadonlyMap<string, Value>,
    type: Type | undefined,
    marks: Marks,
    like?: MappingValue,
  ) {
    this.kind = kind;
    this.entries = entries;
    this.knownType = type;
    summarise(this, entries, marks, like);
  }

  get type(): Type {
    if (this.knownType === undefined) {
      const attributes = new Map<string, Type>();
      this.entries.forEach((value, name) => attributes.set(name, value.type));
      this.knownType = objectType(attributes);
    }
    return this.knownType;
  }

  remarked(marks: Marks): MappingValue {
    return new MappingValue(this.kind, this.entries, this.knownType, marks, this);
  }
}

export const COUNT_PRECISION = 64;
const TRUE = new BoolValue(true, NO_MARKS);
const FALSE = new BoolValue(false, NO_MARKS);
export const NO_REFINEMENTS: Refinements = {};
export const NOT_NULL: Refinements = { notNull: true };

export function stringValue(text: string): StringValue {
  return new StringValue(normalise(text), NO_MARKS);
}

export function numberValue(value: Numeric): NumberValue {
  return new NumberValue(value, NO_MARKS);
}

/** A length or an index. OpenTofu gives these 64 bits, which shows when one is divided by another. */
export function countValue(count: number): NumberValue {
  return new NumberValue(count, NO_MARKS, COUNT_PRECISION);
}

export function boolValue(value: boolean): BoolValue {
  return value ? TRUE : FALSE;
}

export function nullValue(type: Type = dynamicType): NullValue {
  return new NullValue(type, NO_MARKS);
}

export function unknownValue(type: Type, origin: Origin | undefined, refinements = NO_REFINEMENTS): UnknownValue {
  return new UnknownValue(type, origin, refinements, NO_MARKS);
}

/** An attribute that is not listed is an unknown from `origin`, with its name added to the subject. */
export function openObject(attributes: ReadonlyMap<string, Value>, origin: Origin): UnknownValue {
  return unknownValue(dynamicType, origin, { notNull: true, attributes });
}

export function tupleValue(items: readonly Value[]): SequenceValue {
  return new SequenceValue("tuple", items, undefined, NO_MARKS);
}

/** The items must have the type `element` already. */
export function listValue(element: Type, items: readonly Value[]): SequenceValue {
  return new SequenceValue("list", items, { kind: "list", element }, NO_MARKS);
}

/** The keys must be in NFC already, as the text of a string value is. */
export function objectValue(entries: ReadonlyMap<string, Value>): MappingValue {
  return new MappingValue("object", inKeyOrder(entries), undefined, NO_MARKS);
}

/** The values must have the type `element` already. */
export function mapValue(element: Type, entries: ReadonlyMap<string, Value>): MappingValue {
  return new MappingValue("map", inKeyOrder(entries), { kind: "map", element }, NO_MARKS);
}

export function isSequence(value: Value): value is SequenceValue {
  return value.kind === "tuple" || value.kind === "list" || value.kind === "set";
}

export function isMapping(value: Value): value is MappingValue {
  return value.kind === "object" || value.kind === "map";
}

function inKeyOrder(entries: ReadonlyMap<string, Value>): ReadonlyMap<string, Value> {
  if (entries.size < 2) return entries;
  let previous: string | undefined;
  for (const key of entries.keys()) {
    if (previous !== undefined && compareText(previous, key) > 0) return sortedByKey(entries);
    previous = key;
  }
  return entries;
}

function sortedByKey(entries: ReadonlyMap<string, Value>): ReadonlyMap<string, Value> {
  const sorted = new Map<string, Value>();
  for (const key of [...entries.keys()].sort(compareText)) sorted.set(key, entries.get(key) as Value);
  return sorted;
}

import { FULL_PRECISION } from "./big-float";
import { NO_MARKS, type Marks } from "./marks";
import type { Numeric } from "./number";
import { joinOrigins, type Origin } from "./origin";
import { compareText, normalise } from "./text";
import { boolType, dynamicType, numberType, objectType, stringType, tupleType, type Type } from "./type";
import { measureType } from "./type-measure";

export type Value = StringValue | NumberValue | BoolValue | NullValue | UnknownValue | SequenceValue | MappingValue;

/** What every value knows of itself and its parts, so that nothing has to walk a value to learn it. */
interface Summary {
  readonly type: Type;
  /** The marks on this value itself. */
  readonly marks: Marks;
  /** Its own marks and those of all its parts. */
  readonly deepMarks: Marks;
  readonly whollyKnown: boolean;
  /** Where its unknown parts came from. */
  readonly origin: Origin | undefined;
  /** About the bytes that it takes to write it out. A shared part counts each time that it appears. */
  readonly size: number;
  readonly depth: number;
}

/** What each value adds to `size`, besides its text. */
export const PART_SIZE = 8;

abstract class Leaf {
  declare readonly marks: Marks;

  constructor(marks: Marks) {
    this.marks = marks;
  }

  get deepMarks(): Marks {
    return this.marks;
  }

  get depth(): number {
    return 0;
  }
}

abstract class KnownLeaf extends Leaf {
  get whollyKnown(): boolean {
    return true;
  }

  get origin(): undefined {
    return undefined;
  }

  get size(): number {
    return PART_SIZE;
  }
}

export class StringValue extends KnownLeaf implements Summary {
  readonly kind = "string";
  readonly value: string;

  /** `value` must be in NFC already; `stringValue` sees to that. */
  constructor(value: string, marks: Marks) {
    super(marks);
    this.value = value;
  }

  get type(): Type {
    return stringType;
  }

  override get size(): number {
    return PART_SIZE + this.value.length;
  }
}

export class NumberValue extends KnownLeaf implements Summary {
  readonly kind = "number";
  readonly value: Numeric;
  /** The bits of its mantissa. An operator rounds to the greater precision of its operands. */
  readonly precision: number;

  constructor(value: Numeric, marks: Marks, precision = typeof value === "number" ? FULL_PRECISION : value.precision) {
    super(marks);
    this.value = value;
    this.precision = precision;
  }

  get type(): Type {
    return numberType;
  }

  override get size(): number {
    // A decimal digit holds a little over three bits.
    return PART_SIZE + (typeof this.value === "number" ? 0 : Math.abs(this.value.exponent) >> 2);
  }
}

export class BoolValue extends KnownLeaf implements Summary {
  readonly kind = "bool";
  readonly value: boolean;

  constructor(value: boolean, marks: Marks) {
    super(marks);
    this.value = value;
  }

  get type(): Type {
    return boolType;
  }
}

export class NullValue extends KnownLeaf implements Summary {
  readonly kind = "null";
  readonly type: Type;

  constructor(type: Type, marks: Marks) {
    super(marks);
    this.type = type;
  }

  override get size(): number {
    return PART_SIZE * measureType(this.type).parts;
  }

  override get depth(): number {
    return measureType(this.type).depth;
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

  get whollyKnown(): boolean {
    return false;
  }
}

abstract class Collection {
  declare readonly marks: Marks;
  declare readonly deepMarks: Marks;
  declare readonly whollyKnown: boolean;
  declare readonly origin: Origin | undefined;
  declare readonly size: number;
  declare readonly depth: number;

  /** With `like`, which has the same parts, only the marks are new and nothing is counted again. */
  constructor(parts: Iterable<Value>, keySize: number, marks: Marks, like: Collection | undefined) {
    let partMarks = like?.partMarks ?? NO_MARKS;
    let whollyKnown = like?.whollyKnown ?? true;
    let origin = like?.origin;
    let size = like?.size ?? PART_SIZE + keySize;
    let depth = like?.depth ?? 1;
    if (like === undefined) {
      for (const part of parts) {
        partMarks |= part.deepMarks;
        size += part.size;
        if (part.depth >= depth) depth = part.depth + 1;
        if (!part.whollyKnown) {
          whollyKnown = false;
          origin = joinOrigins(origin, part.origin);
        }
      }
    }
    this.marks = marks;
    this.partMarks = partMarks;
    this.deepMarks = marks | partMarks;
    this.whollyKnown = whollyKnown;
    this.origin = origin;
    this.size = size;
    this.depth = depth;
  }

  /** The marks of its parts, without its own. */
  declare readonly partMarks: Marks;
}

export class SequenceValue extends Collection implements Summary {
  readonly kind: "list" | "set" | "tuple";
  readonly items: readonly Value[];
  #type: Type | undefined;

  /** A set's items must be distinct, unmarked and in order already; `setValue` sees to that. */
  constructor(
    kind: SequenceValue["kind"],
    items: readonly Value[],
    type: Type | undefined,
    marks: Marks,
    like?: SequenceValue,
  ) {
    super(items, 0, marks, like);
    this.kind = kind;
    this.items = items;
    this.#type = type;
  }

  get type(): Type {
    return (this.#type ??= tupleType(this.items.map((item) => item.type)));
  }

  remarked(marks: Marks): SequenceValue {
    return new SequenceValue(this.kind, this.items, this.#type, marks, this);
  }
}

export class MappingValue extends Collection implements Summary {
  readonly kind: "map" | "object";
  /** In key order. */
  readonly entries: ReadonlyMap<string, Value>;
  #type: Type | undefined;

  /** `entries` must be in key order already; `mapValue` and `objectValue` see to that. */
  constructor(
    kind: MappingValue["kind"],
    entries: ReadonlyMap<string, Value>,
    type: Type | undefined,
    marks: Marks,
    like?: MappingValue,
  ) {
    super(entries.values(), like === undefined ? totalLength(entries.keys()) : 0, marks, like);
    this.kind = kind;
    this.entries = entries;
    this.#type = type;
  }

  get type(): Type {
    if (this.#type === undefined) {
      const attributes = new Map<string, Type>();
      for (const [name, value] of this.entries) attributes.set(name, value.type);
      this.#type = objectType(attributes);
    }
    return this.#type;
  }

  remarked(marks: Marks): MappingValue {
    return new MappingValue(this.kind, this.entries, this.#type, marks, this);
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

function totalLength(keys: Iterable<string>): number {
  let length = 0;
  for (const key of keys) length += key.length;
  return length;
}

function inKeyOrder(entries: ReadonlyMap<string, Value>): ReadonlyMap<string, Value> {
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

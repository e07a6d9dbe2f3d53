import { valueToData, type Data } from "./data";
import { AS_STORED, AS_WRITTEN, NO_MARKS, SECRET, SECRET_TYPE, type Marks } from "./marks";
import type { Origin } from "./origin";
import { mapEntries } from "./parts";
import { dynamicType, isCollectionType, objectType, tupleType, type Type } from "./type";
import { typesEqual } from "./type-compare";
import { typeToJson, type TypeJson } from "./type-json";
import { isMapping, isSequence, type Value } from "./value";

/** Picks out parts of a value: `true` for all of it, `false` for none, else a mask for each part. */
export type Mask = boolean | readonly Mask[] | { readonly [key: string]: Mask };

/** A value as plain data, for people and programs outside. */
export interface ValueReport {
  /** An unknown part is left out of an object, and is null elsewhere. A sensitive part is null unless asked for. */
  readonly value: Data;
  readonly type: TypeJson;
  readonly unknown: Mask;
  /** Whether any part is sensitive or ephemeral. */
  readonly sensitive: boolean;
  readonly sensitiveParts: Mask;
  /** Whether a provider may yet alter any part: one that is as the configuration wrote it, or one that is `asStored`. */
  readonly asWritten: boolean;
  /** Set where a part rests on the state of an object that its provider may yet change or replace. */
  readonly asStored?: true;
  readonly unknownFrom?: Origin;
  /** Where each unknown part of a collection came from. */
  readonly unknownParts?: readonly UnknownPart[];
}

export interface UnknownPart {
  /** The keys and indexes that lead to it. */
  readonly path: readonly (string | number)[];
  readonly origin: Origin;
}

const HIDES_TYPE = SECRET | SECRET_TYPE;

export function reportValue(value: Value, options: { readonly showSensitive?: boolean | undefined }): ValueReport {
  const hidden = options.showSensitive === true ? NO_MARKS : SECRET;
  return {
    value: visibleData(value, hidden),
    type: typeToJson(options.showSensitive === true ? value.type : visibleType(value)),
    unknown: unknownMask(value, hidden),
    sensitive: (value.deepMarks & SECRET) !== 0,
    sensitiveParts: secretMask(value),
    asWritten: (value.deepMarks & (AS_WRITTEN | AS_STORED)) !== 0,
    ...((value.deepMarks & AS_STORED) !== 0 && { asStored: true }),
    ...(value.origin !== undefined && { unknownFrom: publicOrigin(value.origin) }),
    ...(value.origin !== undefined && value.kind !== "unknown" && { unknownParts: unknownParts(value, hidden, []) }),
  };
}

function publicOrigin({ subject, reason, offline }: Origin): Origin {
  return { subject, reason, offline };
}

function unknownParts(value: Value, hidden: Marks, path: UnknownPart["path"]): UnknownPart[] {
  if (value.origin === undefined) return [];
  if (value.kind === "unknown" || (value.marks & hidden) !== 0) return [{ path, origin: publicOrigin(value.origin) }];
  const parts = isSequence(value) ? [...value.items.entries()] : [...value.entries];
  return parts.flatMap(([key, part]) => (part.whollyKnown ? [] : unknownParts(part, hidden, [...path, key])));
}

function visibleData(value: Value, hidden: Marks): Data {
  if (value.kind === "unknown" || (value.marks & hidden) !== 0) return null;
  if (isSequence(value)) return value.items.map((item) => visibleData(item, hidden));
  if (!isMapping(value)) return valueToData(value);
  const known = [...value.entries].filter(([, entry]) => entry.kind !== "unknown");
  return Object.fromEntries(known.map(([key, entry]) => [key, visibleData(entry, hidden)]));
}

/** Whether its type gives away a secret, such as the keys of a sensitive object. */
export function hasSecretType(value: Value): boolean {
  return (value.deepMarks & HIDES_TYPE) !== 0 && !typesEqual(visibleType(value), value.type);
}

function visibleType(value: Value): Type {
  if ((value.deepMarks & HIDES_TYPE) === 0) return value.type;
  // The type of a value that is shown in full tells nothing more.
  const isShown = value.whollyKnown && value.kind !== "null";
  if ((value.marks & (isShown ? SECRET : HIDES_TYPE)) !== 0) return withoutStructure(value.type);
  if (value.kind === "tuple") return tupleType(value.items.map(visibleType));
  if (value.kind === "object") return objectType(mapEntries(value.entries, visibleType));
  const parts = isSequence(value) ? value.items : isMapping(value) ? [...value.entries.values()] : [];
  const sample = parts.find((part) => (part.deepMarks & HIDES_TYPE) === 0) ?? parts[0];
  if (sample === undefined || !isCollectionType(value.type)) return value.type;
  return { kind: value.type.kind, element: visibleType(sample) };
}

/** The type of an object gives away its keys, and that of a tuple its length. */
function withoutStructure(type: Type): Type {
  if (isCollectionType(type)) return { kind: type.kind, element: withoutStructure(type.element) };
  return type.kind === "object" || type.kind === "tuple" ? dynamicType : type;
}

function unknownMask(value: Value, hidden: Marks): Mask {
  if (value.whollyKnown) return false;
  if (value.kind === "unknown" || (value.marks & hidden) !== 0) return true;
  return maskOfParts(value, (part) => unknownMask(part, hidden));
}

function secretMask(value: Value): Mask {
  if ((value.deepMarks & SECRET) === 0) return false;
  return value.kind === "unknown" || (value.marks & SECRET) !== 0 || maskOfParts(value, secretMask);
}

function maskOfParts(value: Value, maskOf: (part: Value) => Mask): Mask {
  if (isSequence(value)) return value.items.map(maskOf);
  if (!isMapping(value)) return false;
  return Object.fromEntries([...mapEntries(value.entries, maskOf)].filter(([, mask]) => mask !== false));
}

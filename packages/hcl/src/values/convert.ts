import { ValueError } from "../diagnostics/failure";
import { convertedType } from "./convert-type";
import { isInexact } from "./inexact";
import { withMarks, withoutMarks } from "./marking";
import { INEXACT, NO_MARKS, SECRET } from "./marks";
import { formatNumber, parseNumber } from "./number";
import { mapEntries } from "./parts";
import { quote } from "./quote";
import { underEveryReading } from "./readings";
import { remembering } from "./remember";
import { setValue } from "./set";
import { dynamicType, isCollectionType, type CollectionType, type ObjectType, type TupleType, type Type } from "./type";
import { typeFits, typesEqual } from "./type-compare";
import { measureType, withoutOptional } from "./type-measure";
import { describeType } from "./type-text";
import { canConvert, commonElement } from "./unify";
import { attributeOfUnknown, hasOfflineType, lengthBounds, outerMarks, refinedUnknown } from "./unknown";
import {
  boolValue,
  isMapping,
  isSequence,
  listValue,
  mapValue,
  nullValue,
  numberValue,
  objectValue,
  stringValue,
  tupleValue,
  unknownValue,
  type MappingValue,
  type Refinements,
  type SequenceValue,
  type UnknownValue,
  type Value,
} from "./value";

// A loop often hands one value to a function at each step, and a module call hands one to each of its instances.
const convertWhole = remembering(convertEveryForm);
const convertLargePart = remembering(convertPart);

/** Keeps marks. Throws a ValueError that says which part does not fit, and never quotes a value or a secret key. */
export function convert(value: Value, type: Type): Value {
  if (type.kind === "dynamic") return value;
  if ("value" in value) {
    // Whichever type its provider gave it, it has this one now.
    const leaf = value.marks === NO_MARKS ? value : withoutMarks(value, INEXACT);
    return leaf.kind === type.kind ? leaf : convertPart(leaf, type);
  }
  return convertWhole(value, type);
}

function convertEveryForm(value: Value, type: Type): Value {
  if (!isInexact(value)) return convertPart(value, type);
  return underEveryReading([value], ([form = value]) => convertPart(form, type));
}

function convertPart(value: Value, type: Type): Value {
  if (type.kind === "dynamic") return value;
  const mayFit = value.kind === type.kind || value.kind === "unknown" || value.kind === "null";
  if (mayFit && typeFits(value.type, type)) return value;
  if (value.kind === "unknown") return convertUnknown(value, type);
  return withMarks(convertKnown(value, type), value.marks);
}

function convertKnown(value: Value, type: Type): Value {
  if (value.kind === "null" && canConvert(value.type, type)) return nullValue(convertedType(value.type, type));
  if (type.kind === "string" && value.kind === "number") return stringValue(formatNumber(value.value));
  if (type.kind === "string" && value.kind === "bool") return stringValue(String(value.value));
  if (type.kind === "number" && value.kind === "string") return toNumber(value.value);
  if (type.kind === "bool" && value.kind === "string") return toBool(value.value);
  if ((type.kind === "list" || type.kind === "set") && isSequence(value)) return toSequence(value, type);
  if (type.kind === "tuple" && value.kind === "tuple") return toTuple(value, type);
  if (type.kind === "map" && isMapping(value)) return toMap(value, type);
  if (type.kind === "object" && isMapping(value)) return toObject(value, type);
  throw mismatch(value, type);
}

function mismatch(value: Value, type: Type): ValueError {
  const wanted = isCollectionType(type) && type.element.kind === "dynamic" ? type.kind : describeType(type);
  const given = describeType(value.type);
  return new ValueError(`${wanted} required, but have ${given === wanted ? `${given} of another shape` : given}`);
}

function toNumber(text: string): Value {
  const number = parseNumber(text);
  if (number === undefined) throw new ValueError("number required, but this string does not spell one");
  return numberValue(number);
}

function toBool(text: string): Value {
  if (text === "true" || text === "1") return boolValue(true);
  if (text === "false" || text === "0") return boolValue(false);
  throw new ValueError('bool required, and a string must be "true" or "false" in lower case to become one');
}

function convertUnknown(value: UnknownValue, type: Type): Value {
  const { attributes, notNull } = value.refinements;
  if (attributes !== undefined && notNull === true && type.kind === "object") {
    return objectValue(
      mapEntries(type.attributes, (part, name) => convertAt(value, name, attributeOfUnknown(value, name), part)),
    );
  }
  const mayConvert = canConvert(value.type, type) || (hasOfflineType(value) && canConvert(value.type, loosened(type)));
  if (!mayConvert) throw mismatch(value, type);
  const result = refinedUnknown(convertedType(value.type, type), value.origin, keptRefinements(value, type));
  return withMarks(result, outerMarks(value));
}

/** A tuple with a part of undecided type is a list of no one element type, but may be a list of this one. */
function loosened(type: Type): Type {
  return isCollectionType(type) && type.element.kind === "dynamic" ? dynamicType : type;
}

function keptRefinements(value: UnknownValue, type: Type): Refinements {
  const { notNull } = value.refinements;
  if (!isCollectionType(type) || value.type.kind === "dynamic") return { notNull };
  const { minLength, maxLength } = lengthBounds(value);
  return { notNull, minLength: type.kind === "set" ? Math.min(minLength, 1) : minLength, maxLength };
}

/** Converts one part of `owner`, and adds its place to any failure. */
function convertAt(owner: Value, key: string | number, part: Value, type: Type): Value {
  try {
    return convertLargePart(part, type);
  } catch (failure) {
    if (!(failure instanceof ValueError)) throw failure;
    if ((owner.marks & SECRET) !== 0) throw new ValueError("a part of a sensitive value has the wrong type");
    const noun = owner.kind === "map" || typeof key === "number" ? "element" : "attribute";
    throw new ValueError(`${noun} ${typeof key === "number" ? key : quote(key)}: ${failure.message}`);
  }
}

function toTuple(value: SequenceValue, type: TupleType): Value {
  if (value.items.length !== type.elements.length)
    throw new ValueError(`tuple of length ${type.elements.length} required`);
  return tupleValue(
    value.items.map((item, index) => convertAt(value, index, item, type.elements[index] ?? dynamicType)),
  );
}

function toObject(value: MappingValue, type: ObjectType): Value {
  const attributes = mapEntries(type.attributes, (attribute, name) => {
    const given = value.entries.get(name);
    if (given !== undefined) return convertAt(value, name, given, attribute);
    if (type.optional?.has(name) === true) return nullValue(withoutOptional(attribute));
    throw new ValueError(`attribute ${quote(name)} is required`);
  });
  return objectValue(attributes);
}

function toSequence(value: SequenceValue, type: CollectionType): Value {
  const { element, parts } = convertElements(value, value.items, undefined, type);
  if (type.kind === "set") return setValue(element, parts);
  // Unknowns in a set may turn out equal or in another order, so nobody can say what is at each index.
  if (value.kind === "set" && !value.whollyKnown && parts.length > 1)
    return unknownValue({ kind: "list", element }, value.origin);
  return listValue(element, parts);
}

function toMap(value: MappingValue, type: CollectionType): Value {
  const keys = [...value.entries.keys()];
  const { element, parts } = convertElements(value, [...value.entries.values()], keys, type);
  return mapValue(element, new Map(parts.map((part, index) => [keys[index] ?? "", part])));
}

interface Elements {
  readonly element: Type;
  readonly parts: readonly Value[];
}

function convertElements(
  owner: Value,
  given: readonly Value[],
  keys: readonly string[] | undefined,
  type: CollectionType,
): Elements {
  const { kind } = type.element;
  if (given.length > 0 && given.every((part) => part.kind === kind && part.depth === 0))
    return { element: type.element, parts: given };
  const convertAll = (parts: readonly Value[], element: Type): readonly Value[] =>
    parts.map((part, index) => convertAt(owner, keys?.[index] ?? index, part, element));
  const parts = convertAll(given, type.element);
  const isCollection = owner.kind !== "tuple" && owner.kind !== "object";
  if (parts.length === 0 && isCollection && !canConvert(owner.type, type)) throw mismatch(owner, type);
  if (parts.length === 0 && type.element.kind === "dynamic" && isCollectionType(owner.type)) {
    return { element: owner.type.element, parts };
  }
  if (!measureType(type.element).hasDynamic) return { element: withoutOptional(type.element), parts };
  if (parts.length === 0) return { element: withoutOptional(type.element), parts };

  const toCommon = (mixed: readonly Value[]): readonly Value[] | undefined => {
    const common = commonElement(
      mixed.map((part) => part.type),
      type.kind,
    );
    return common && convertAll(mixed, common);
  };
  const nearer = toCommon(parts);
  // Beside an empty collection of `any`, the first round settles only the kind, and a second the element type.
  const unified = withOneType(nearer) ?? (nearer && type.kind !== "set" ? withOneType(toCommon(nearer)) : undefined);
  if (unified !== undefined) return unified;
  if (!hasOfflineType(owner)) throw new ValueError(`all elements of a ${type.kind} must have the same type`);
  const element = withoutOptional(type.element);
  return { element, parts: parts.map((part) => withMarks(unknownValue(element, owner.origin), part.deepMarks)) };
}

/** Parts whose type is not decided take that of the others. Undefined if the others differ. */
function withOneType(parts: readonly Value[] | undefined): Elements | undefined {
  if (parts === undefined) return undefined;
  const decided = parts.map((part) => part.type).filter((type) => type.kind !== "dynamic");
  const element = decided[0] ?? dynamicType;
  if (!decided.every((type) => typesEqual(type, element))) return undefined;
  return { element, parts: decided.length === parts.length ? parts : parts.map((part) => convertPart(part, element)) };
}

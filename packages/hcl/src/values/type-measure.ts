import { mapPartTypes, partTypes, type Type } from "./type";

interface TypeMeasure {
  /** A shared part counts each time that it appears. */
  readonly parts: number;
  readonly depth: number;
  readonly hasDynamic: boolean;
  readonly hasOptional: boolean;
}

const PRIMITIVE: TypeMeasure = { parts: 1, depth: 0, hasDynamic: false, hasOptional: false };
const DYNAMIC: TypeMeasure = { parts: 1, depth: 0, hasDynamic: true, hasOptional: false };
const measures = new WeakMap<Type, TypeMeasure>();

/** Each object literal has a small type of its own, and a large WeakMap slows every collection of garbage. */
const WORTH_REMEMBERING = 5;

export function measureType(type: Type): TypeMeasure {
  const { kind } = type;
  if (kind === "dynamic") return DYNAMIC;
  if (kind === "string" || kind === "number" || kind === "bool") return PRIMITIVE;
  let measure = measures.get(type);
  if (measure === undefined && (measure = measureParts(type)).parts >= WORTH_REMEMBERING) measures.set(type, measure);
  return measure;
}

function measureParts(type: Type): TypeMeasure {
  const hasOptional = type.kind === "object" && type.optional !== undefined && type.optional.size > 0;
  const total = { parts: 1, depth: 1, hasDynamic: false, hasOptional };
  (type.kind === "object" ? type.attributes : partTypes(type)).forEach((part: Type) => {
    const measure = measureType(part);
    total.parts += measure.parts;
    if (measure === PRIMITIVE) return;
    total.depth = Math.max(total.depth, measure.depth + 1);
    total.hasDynamic ||= measure.hasDynamic;
    total.hasOptional ||= measure.hasOptional;
  });
  return total;
}

const plainTypes = new WeakMap<Type, Type>();

/** The type that a value has once it meets a constraint: the same, with no attribute optional. */
export function withoutOptional(type: Type): Type {
  if (!measureType(type).hasOptional) return type;
  let plain = plainTypes.get(type);
  if (plain === undefined) plainTypes.set(type, (plain = mapPartTypes(type, withoutOptional)));
  return plain;
}

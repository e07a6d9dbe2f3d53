import { ValueError } from "../diagnostics/failure";
import { compareText, normalise } from "./text";
import { boolType, dynamicType, numberType, objectType, stringType, tupleType, type Type } from "./type";

/** A type as OpenTofu writes it in JSON. The third part of an object type lists its optional attributes. */
export type TypeJson =
  | "string"
  | "number"
  | "bool"
  | "dynamic"
  | readonly ["list" | "set" | "map", TypeJson]
  | readonly ["tuple", readonly TypeJson[]]
  | readonly ["object", { readonly [name: string]: TypeJson }, (readonly string[])?];

export function typeToJson(type: Type): TypeJson {
  switch (type.kind) {
    case "list":
    case "set":
    case "map":
      return [type.kind, typeToJson(type.element)];
    case "tuple":
      return ["tuple", type.elements.map(typeToJson)];
    case "object": {
      const sorted = [...type.attributes].sort(([left], [right]) => compareText(left, right));
      const attributes = Object.fromEntries(sorted.map(([name, attribute]) => [name, typeToJson(attribute)]));
      const optional = [...(type.optional ?? [])].sort(compareText);
      return optional.length === 0 ? ["object", attributes] : ["object", attributes, optional];
    }
    default:
      return type.kind;
  }
}

const NAMED_TYPES: readonly Type[] = [stringType, numberType, boolType, dynamicType];
const MAX_DEPTH = 1000;

export function typeFromJson(json: unknown): Type {
  return readType(json, 0);
}

function readType(json: unknown, depth: number): Type {
  if (depth > MAX_DEPTH) throw new ValueError(`a type is nested more than ${MAX_DEPTH} levels deep`);
  const named = NAMED_TYPES.find(({ kind }) => kind === json);
  if (named !== undefined) return named;
  const [kind, inner, optional] = Array.isArray(json) ? (json as unknown[]) : [];
  if (kind === "list" || kind === "set" || kind === "map") return { kind, element: readType(inner, depth + 1) };
  if (kind === "tuple" && Array.isArray(inner)) return tupleType(inner.map((part) => readType(part, depth + 1)));
  if (kind === "object" && typeof inner === "object" && inner !== null && !Array.isArray(inner)) {
    const attributes = Object.entries(inner).map(
      ([name, part]) => [normalise(name), readType(part, depth + 1)] as const,
    );
    return objectType(new Map(attributes), Array.isArray(optional) ? new Set(optional.map(String)) : undefined);
  }
  throw new ValueError('a type must be "string", "number", "bool", "dynamic", or a pair such as ["list", "string"]');
}

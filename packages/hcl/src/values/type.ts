export type Type = PrimitiveType | DynamicType | CollectionType | TupleType | ObjectType;

export interface PrimitiveType {
  readonly kind: "string" | "number" | "bool";
}

/** The type is not decided: `any` in a constraint, or the type of a bare `null`. */
export interface DynamicType {
  readonly kind: "dynamic";
}

export interface CollectionType {
  readonly kind: "list" | "set" | "map";
  readonly element: Type;
}

export interface TupleType {
  readonly kind: "tuple";
  readonly elements: readonly Type[];
}

export interface ObjectType {
  readonly kind: "object";
  readonly attributes: ReadonlyMap<string, Type>;
  /** Only a constraint has these; the type of a value never does. */
  readonly optional?: ReadonlySet<string> | undefined;
}

export const stringType = { kind: "string" } as const;
export const numberType = { kind: "number" } as const;
export const boolType = { kind: "bool" } as const;
export const dynamicType = { kind: "dynamic" } as const;

export function listType<Element extends Type>(element: Element): { readonly kind: "list"; readonly element: Element } {
  return { kind: "list", element };
}

export function setType<Element extends Type>(element: Element): { readonly kind: "set"; readonly element: Element } {
  return { kind: "set", element };
}

export function mapType<Element extends Type>(element: Element): { readonly kind: "map"; readonly element: Element } {
  return { kind: "map", element };
}

export function tupleType(elements: readonly Type[]): TupleType {
  return { kind: "tuple", elements };
}

export function objectType(attributes: ReadonlyMap<string, Type>, optional?: ReadonlySet<string>): ObjectType {
  return { kind: "object", attributes, optional };
}

export function isCollectionType(type: Type): type is CollectionType {
  return type.kind === "list" || type.kind === "set" || type.kind === "map";
}

/** The types directly inside a type. */
export function partTypes(type: Type): readonly Type[] {
  if (type.kind === "object") return [...type.attributes.values()];
  if (type.kind === "tuple") return type.elements;
  return isCollectionType(type) ? [type.element] : [];
}

export function mapPartTypes(type: Type, change: (part: Type) => Type): Type {
  if (type.kind === "object")
    return objectType(new Map([...type.attributes].map(([name, part]) => [name, change(part)])));
  if (type.kind === "tuple") return tupleType(type.elements.map(change));
  return isCollectionType(type) ? { kind: type.kind, element: change(type.element) } : type;
}

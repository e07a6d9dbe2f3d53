import { isCollectionType, type Type } from "./type";

/** Whether attributes are optional makes no difference. */
export function typesEqual(left: Type, right: Type): boolean {
  return left === right || sameShape(left, right, typesEqual);
}

/** Whether they could turn out equal, once every `dynamic` in them is decided. */
export function typesMayMatch(left: Type, right: Type): boolean {
  return left === right || left.kind === "dynamic" || right.kind === "dynamic" || sameShape(left, right, typesMayMatch);
}

/** Whether `type` is `pattern`, where a `dynamic` in the pattern stands for any type. */
export function typeFits(type: Type, pattern: Type): boolean {
  return type === pattern || pattern.kind === "dynamic" || sameShape(type, pattern, typeFits);
}

function sameShape(left: Type, right: Type, partsMatch: (left: Type, right: Type) => boolean): boolean {
  if (left.kind !== right.kind) return false;
  if (isCollectionType(left) && isCollectionType(right)) return partsMatch(left.element, right.element);
  if (left.kind === "tuple" && right.kind === "tuple") {
    if (left.elements.length !== right.elements.length) return false;
    return left.elements.every((element, index) => {
      const other = right.elements[index];
      return other !== undefined && partsMatch(element, other);
    });
  }
  if (left.kind === "object" && right.kind === "object") {
    if (left.attributes.size !== right.attributes.size) return false;
    for (const [name, attribute] of left.attributes) {
      const other = right.attributes.get(name);
      if (other === undefined || !partsMatch(attribute, other)) return false;
    }
  }
  return true;
}

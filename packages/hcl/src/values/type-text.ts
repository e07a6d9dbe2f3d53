import { isIdentifier } from "../syntax/identifier";
import { quote } from "./quote";
import { compareText } from "./text";
import { isCollectionType, type ObjectType, type Type } from "./type";

/** For a message: "list of string". It names no attribute, since the keys of a sensitive object are secret too. */
export function describeType(type: Type): string {
  if (type.kind === "dynamic") return "any type";
  return isCollectionType(type) ? `${type.kind} of ${describeType(type.element)}` : type.kind;
}

/** As a type constraint is written: `list(string)`. */
export function formatType(type: Type): string {
  switch (type.kind) {
    case "dynamic":
      return "any";
    case "list":
    case "set":
    case "map":
      return `${type.kind}(${formatType(type.element)})`;
    case "tuple":
      return `tuple([${type.elements.map(formatType).join(", ")}])`;
    case "object":
      return type.attributes.size === 0 ? "object({})" : `object({ ${formatAttributes(type)} })`;
    default:
      return type.kind;
  }
}

function formatAttributes({ attributes, optional }: ObjectType): string {
  return [...attributes]
    .sort(([left], [right]) => compareText(left, right))
    .map(([name, type]) => {
      const text = optional?.has(name) === true ? `optional(${formatType(type)})` : formatType(type);
      return `${isIdentifier(name) ? name : quote(name)} = ${text}`;
    })
    .join(", ");
}

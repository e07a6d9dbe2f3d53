import { withMarks } from "../values/marking";
import { compareNumbers } from "../values/number";
import { joinOrigins, type Origin } from "../values/origin";
import { dynamicType, isCollectionType, type Type } from "../values/type";
import { typesEqual } from "../values/type-compare";
import { isNotNull, lengthBounds, numberBounds, refinedUnknown } from "../values/unknown";
import { nullValue, unknownValue, type Refinements, type Value } from "../values/value";

/** What is known of a value that will be one of two, when the choice has the origin `choice`. */
export function eitherOf(left: Value, right: Value, type: Type, choice: Origin | undefined): Value {
  if (left.kind === "null" && right.kind === "null") return nullValue(type);
  const origin = joinOrigins(joinOrigins(choice, left.origin), right.origin);
  const notNull = isNotNull(left) && isNotNull(right);
  return refinedUnknown(type, origin, { notNull, ...sharedRefinements(left, right, origin) });
}

function sharedRefinements(left: Value, right: Value, origin: Origin | undefined): Refinements {
  if (left.type.kind === "number" && right.type.kind === "number") {
    const [a, b] = [numberBounds(left), numberBounds(right)];
    return {
      lower: { value: compareNumbers(a.least, b.least) < 0 ? a.least : b.least, inclusive: true },
      upper: { value: compareNumbers(a.greatest, b.greatest) > 0 ? a.greatest : b.greatest, inclusive: true },
    };
  }
  if (isCollectionType(left.type) && typesEqual(left.type, right.type)) {
    const [a, b] = [lengthBounds(left), lengthBounds(right)];
    return { minLength: Math.min(a.minLength, b.minLength), maxLength: Math.max(a.maxLength, b.maxLength) };
  }
  return { attributes: eitherAttributes(left, right, origin) };
}

/** Between open objects no attribute is known, but each keeps the marks that it has in either. */
function eitherAttributes(left: Value, right: Value, origin: Origin | undefined): Refinements["attributes"] {
  const arms = [left, right];
  const isOpen = (arm: Value): boolean => arm.kind === "unknown" && arm.refinements.attributes !== undefined;
  if (!arms.some(isOpen)) return undefined;
  const attributes = new Map<string, Value>();
  for (const arm of arms) {
    const listed =
      arm.kind === "unknown" ? arm.refinements.attributes : arm.kind === "object" ? arm.entries : undefined;
    for (const [name, { deepMarks }] of listed ?? []) {
      attributes.set(name, withMarks(attributes.get(name) ?? unknownValue(dynamicType, origin), deepMarks));
    }
  }
  return attributes;
}

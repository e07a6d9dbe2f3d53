import { dynamicType, type Type } from "@tfwalk/hcl/values/type";
import { unknownValue, type Value } from "@tfwalk/hcl/values/value";

// An unknown from outside the repository can be any text, `../x` too. One that stands for further values beside those
// that the repository gives is taken to be a plain name. The two are told apart by the origin's `offline`, which wins
// where unknowns meet.

/** A value of which the repository tells nothing. */
export function unlimited(subject: string, reason: string, type: Type = dynamicType): Value {
  return unknownValue(type, { subject, reason, offline: true });
}

/** Any other value than those that are evaluated one by one. */
export function another(subject: string, type: Type = dynamicType): Value {
  return unknownValue(type, { subject, reason: "may have another value", offline: false });
}

export function isUnlimited(value: Value): boolean {
  return !value.whollyKnown && value.origin?.offline !== false;
}

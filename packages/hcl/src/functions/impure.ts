import { stringType } from "../values/type";
import { unknownValue, type Value } from "../values/value";

/** The result of a function that gives something new on each call. A plan leaves it open. */
export function decidedDuringApply(name: string): Value {
  return unknownValue(stringType, { subject: `${name}()`, reason: "is decided during apply", offline: false });
}

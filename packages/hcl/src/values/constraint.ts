import { convert } from "./convert";
import { applyDefaults, type Defaults } from "./defaults";
import type { Type } from "./type";
import type { Value } from "./value";

export interface TypeConstraint {
  readonly type: Type;
  readonly defaults?: Defaults | undefined;
}

/** Fills in defaults, then converts. Throws a ValueError if the value does not fit. */
export function applyConstraint(value: Value, { type, defaults }: TypeConstraint): Value {
  return convert(applyDefaults(value, defaults), type);
}

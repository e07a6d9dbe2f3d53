import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { convert } from "@tfwalk/hcl/values/convert";
import type { Type } from "@tfwalk/hcl/values/type";
import type { Value } from "@tfwalk/hcl/values/value";

/** The converted value, or a sentence that says why it does not fit. */
export function convertOrExplain(value: Value, type: Type): Value | string {
  try {
    return convert(value, type);
  } catch (thrown) {
    if (thrown instanceof ValueError) return thrown.message.replace(/\.?$/, ".");
    throw thrown;
  }
}

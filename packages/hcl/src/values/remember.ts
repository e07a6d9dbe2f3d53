import type { Value } from "./value";

/** Below this `size`, doing the work again is quicker than remembering it. */
const WORTH_REMEMBERING = 512;

/** Wraps a pure operation, so that it is done once for a large value that keeps coming with the same `setting`. */
export function remembering<Setting extends object>(
  operation: (value: Value, setting: Setting) => Value,
): (value: Value, setting: Setting) => Value {
  const bySetting = new WeakMap<Setting, WeakMap<Value, Value>>();
  return (value, setting) => {
    if (value.size < WORTH_REMEMBERING || value.depth === 0) return operation(value, setting);
    let results = bySetting.get(setting);
    if (results === undefined) bySetting.set(setting, (results = new WeakMap()));
    let result = results.get(value);
    if (result === undefined) results.set(value, (result = operation(value, setting)));
    return result;
  };
}

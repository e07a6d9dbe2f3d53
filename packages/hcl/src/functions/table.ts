import { lazy } from "../lazy";
import type { HclFunction } from "./define";

// Most graphs are built without calling a function. The build makes a chunk of what is required here.
const builtins = lazy(() => (require("./builtins") as typeof import("./builtins")).builtins);

/** `name` has no `core::` prefix. `try` and `can` take expressions instead of values, so the evaluator has those. */
export function findBuiltin(name: string): HclFunction | undefined {
  return builtins().get(name);
}

export function builtinNames(): readonly string[] {
  return [...builtins().keys(), "can", "try"].sort();
}

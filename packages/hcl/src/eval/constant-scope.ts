import { error } from "../diagnostics/diagnostic";
import type { Environment, Scope } from "./scope";

/** For values that must stand alone. Its messages repeat no name, since a secret that lost its quotes reads as one. */
export function constantScope(environment: Environment): Scope {
  return {
    environment,
    resolve: ({ range }) =>
      error("Variables not allowed", "Only a constant can stand here. If this is text, put it in quotes.", range),
    forbidsCalls: true,
    findFunction: ({ range }) =>
      error("Function calls not allowed", "Only a constant can stand here. Write the result out.", range),
  };
}

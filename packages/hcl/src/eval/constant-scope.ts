import { error } from "../diagnostics/diagnostic";
import type { Environment, Scope } from "./scope";

/** A scope with no names or functions. Its messages quote no name, since that may be a secret written without quotes. */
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

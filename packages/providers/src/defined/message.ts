import { inspect } from "node:util";

/** What a user's code threw, which may be anything, and may come from another realm. */
export function messageOf(thrown: unknown): string {
  const message = (thrown as { message?: unknown } | null | undefined)?.message ?? thrown;
  return typeof message === "string" ? message : inspect(message, { breakLength: Infinity });
}

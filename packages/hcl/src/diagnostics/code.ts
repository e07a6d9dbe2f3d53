/**
 * The code that a summary gets unless it is given another: its words up to the first colon, as in `invalid-reference`.
 * A summary that holds the user's text before any colon needs `withCode`, and so does a reworded one.
 */
export function codeFor(summary: string): string {
  const [heading = ""] = summary.toLowerCase().split(":", 1);
  return (heading.replaceAll("'", "").match(/[a-z0-9]+/g) ?? []).join("-");
}

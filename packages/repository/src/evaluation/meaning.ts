import type { Attribute } from "@tfwalk/hcl/syntax/ast";

/** Syntax as text that comments, layout and the order of arguments do not change. */
export function meaningOf(syntax: unknown): string {
  return JSON.stringify(syntax, (key, value: unknown) => {
    if (key === "range") return undefined;
    return key === "attributes" ? (value as Attribute[]).toSorted((a, b) => (a.name < b.name ? -1 : 1)) : value;
  });
}

import type { Attribute, Block } from "@tfwalk/hcl/syntax/ast";
import { moduleSchema } from "./schema";

// What can be told from a block's syntax alone, for a file that is compared but not loaded.

const ADDRESS_PREFIXES = new Map([
  ["variable", ["var"]],
  ["output", ["output"]],
  ["resource", []],
  ["data", ["data"]],
  ["ephemeral", ["ephemeral"]],
  ["check", ["check"]],
]);

/** The addresses of the declarations that hold this block's expressions: its own, and that of a check's data source. */
export function addressesIn({ type, labels, body }: Block): string[] {
  const own = ADDRESS_PREFIXES.get(type)?.concat(labels).join(".");
  if (own === undefined) return [];
  return type === "check" ? [own, ...body.blocks.flatMap(addressesIn)] : [own];
}

/** Whether this argument of a module block sets a variable. `expressionsOf` gives those the use `argument`. */
export function setsVariable({ name }: Attribute): boolean {
  return !moduleSchema.attributes.has(name);
}

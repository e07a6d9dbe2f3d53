import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { JsonNode } from "@tfwalk/hcl/syntax/json";

/** A JSON document lacks the shape that its reader needs. */
export class Malformed extends ValueError {
  readonly range: Range;

  constructor(what: string, { range }: JsonNode) {
    super(what);
    this.range = range;
  }
}

/** A null counts as absent. */
export function member(node: JsonNode, key: string): JsonNode | undefined {
  const found = node.kind === "object" ? node.members.find((entry) => entry.key.value === key)?.value : undefined;
  return found?.kind === "null" ? undefined : found;
}

export function itemsOf(node: JsonNode | undefined): readonly JsonNode[] {
  if (node === undefined || node.kind === "array") return node?.items ?? [];
  throw new Malformed("something that should be a list is not", node);
}

export function textOf(node: JsonNode | undefined): string | undefined {
  return node?.kind === "string" ? node.value : undefined;
}

export function digitsOf(node: JsonNode | undefined): string | undefined {
  return node?.kind === "number" ? node.digits : undefined;
}

export function isTrue(node: JsonNode | undefined): boolean {
  return node?.kind === "bool" && node.value;
}

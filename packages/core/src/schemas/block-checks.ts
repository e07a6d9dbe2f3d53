import { error, withCode, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Block, Body } from "@tfwalk/hcl/syntax/ast";
import type { Value } from "@tfwalk/hcl/values/value";
import { placeOfMissing } from "./body-errors";
import { contentOf } from "./content";
import { isLone } from "./parts";
import { perSchema, type BlockSchema, type NestedSchema } from "./schema";

/** A block as it is written, or as a `dynamic` block generates it. */
export interface GeneratedBlock {
  readonly syntax: Block;
  readonly label: string | undefined;
  readonly value: Value;
}

export function checkBlockCount(
  name: string,
  nested: NestedSchema,
  blocks: readonly GeneratedBlock[],
  owner: Body,
): Diagnostic[] {
  const { nesting, minItems = 0, maxItems = 0 } = nested;
  if (nesting === "map") return checkLabels(name, blocks);
  if (blocks.length < minItems) {
    const summary = isLone(nested) ? `Missing ${name} block` : `Insufficient ${name} blocks`;
    const detail = `This block needs ${minItems === 1 ? `a ${name} block` : `at least ${minItems} ${name} blocks`}.`;
    return [withCode("missing-block", error(summary, detail, placeOfMissing(owner)))];
  }
  const most = isLone(nested) ? 1 : maxItems;
  const extra = most === 0 ? undefined : blocks[most]?.syntax;
  if (extra === undefined) return [];
  const detail = `This block takes ${most === 1 ? `only one ${name} block` : `at most ${most} ${name} blocks`}.`;
  return isLone(nested)
    ? [withCode("duplicate-block", error(`Duplicate ${name} block`, detail, extra.range))]
    : [withCode("too-many-blocks", error(`Too many ${name} blocks`, detail, placeOfMissing(extra.body)))];
}

const requiredBlocks = perSchema(({ blocks }) => [...blocks].filter(([, { minItems = 0 }]) => minItems > 0));

/** Reports the required blocks of which none is written. */
export function checkAbsentBlocks(body: Body, schema: BlockSchema): Diagnostic[] {
  if (schema.blocks.size === 0) return [];
  const { groups } = contentOf(body, schema);
  return requiredBlocks(schema).flatMap(([name, nested]) =>
    groups.has(name) ? [] : checkBlockCount(name, nested, [], body),
  );
}

function checkLabels(name: string, blocks: readonly GeneratedBlock[]): Diagnostic[] {
  const seen = new Set<string>();
  return blocks.flatMap(({ label, syntax }) => {
    if (label === undefined || seen.size < seen.add(label).size) return [];
    const detail = `Another ${name} block has the same label. Give each its own.`;
    return [withCode("duplicate-block", error(`Duplicate ${name} block`, detail, syntax.range))];
  });
}

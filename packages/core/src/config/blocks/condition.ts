import type { Block } from "@tfwalk/hcl/syntax/ast";
import type { Condition } from "../model";
import { contentOf } from "../../decoding/content";
import type { Decoder } from "../../decoding/decoder";
import { traversalsIn } from "../../decoding/names";
import { conditionSchema } from "../../decoding/schema";

/** Decodes the blocks of one type, such as `precondition`, among `blocks`. */
export function decodeConditions(blocks: readonly Block[], type: string, decoder: Decoder): readonly Condition[] {
  return blocks.flatMap((block) => (block.type === type ? (decodeCondition(block, decoder) ?? []) : []));
}

function decodeCondition(block: Block, decoder: Decoder): Condition | undefined {
  const { type, range } = block;
  if (decoder.isOverride) {
    decoder.error(`Can't override ${type} blocks`, `Move this ${type} block to the original declaration.`, range);
    return undefined;
  }
  const { attributes } = contentOf(block, conditionSchema, decoder);
  const condition = attributes.get("condition")?.expression;
  const errorMessage = attributes.get("error_message")?.expression;
  if (condition !== undefined && traversalsIn(condition).length === 0) {
    const detail = "This condition refers to nothing, so it always has the same result. Make it test a value.";
    decoder.error(`Invalid ${type} expression`, detail, condition.range);
  }
  return condition && errorMessage && { condition, errorMessage, range };
}

import type { Block, Body } from "@tfwalk/hcl/syntax/ast";
import { contentOf, type BlockGroup } from "./content";
import { perSchema, type BlockSchema } from "./schema";

const bodiesBy = perSchema(() => new WeakMap<Body, Body>());

/**
 * The body as its schema has it: with only the arguments and blocks that exist, and with JSON's nested blocks as
 * blocks. Its references are those that OpenTofu finds. The same body gives the same object each time.
 */
export function realBody(body: Body, schema: BlockSchema): Body {
  if (body.blocks.length === 0 && body.attributes.every(({ name }) => schema.attributes.has(name))) return body;
  const bodies = bodiesBy(schema);
  let real = bodies.get(body);
  if (real === undefined) {
    const { attributes, groups } = contentOf(body, schema);
    const blocks = [...groups.values()].flatMap(realBlocks);
    real = { attributes: Array.from(attributes.values(), ({ syntax }) => syntax), blocks, range: body.range };
    bodies.set(body, real);
  }
  return real;
}

function realBlocks({ nested, blocks }: BlockGroup): Block[] {
  const withRealBody = (block: Block): Block => ({ ...block, body: realBody(block.body, nested.schema) });
  return blocks.map(({ syntax, dynamic }) =>
    dynamic === undefined
      ? withRealBody(syntax)
      : { ...syntax, body: { ...syntax.body, blocks: syntax.body.blocks.map(withRealBody) } },
  );
}

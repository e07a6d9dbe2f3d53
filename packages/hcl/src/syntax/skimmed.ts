import type { Range } from "../diagnostics/range";
import type { Attribute, Body, Expression } from "./ast";
import type { Tape } from "./tape";
import { readMentions, readTree, type Mention } from "./tape-reader";

/**
 * An argument whose value is known to be well formed, and has no tree until one is asked for. A graph needs only its
 * mentions, and trees take most of the time and memory of a load.
 */
export class SkimmedAttribute implements Attribute {
  readonly name: string;
  readonly range: Range;
  readonly #tape: Tape;
  private tree: Expression | undefined = undefined;
  private wasLent = false;

  constructor(name: string, range: Range, tape: Tape) {
    this.name = name;
    this.range = range;
    this.#tape = tape;
  }

  get expression(): Expression {
    return (this.tree ??= readTree(this.range.source, this.#tape));
  }

  mentions(): readonly Mention[] {
    return readMentions(this.range.source, this.#tape);
  }

  /** Syntax is compared by its JSON, which must not depend on how it was read. */
  toJSON(): Attribute {
    return plainAttribute(this);
  }

  lend(): Expression {
    if (this.wasLent || this.tree !== undefined) return this.expression;
    this.wasLent = true;
    return readTree(this.range.source, this.#tape);
  }
}

/** The expression, for a caller that keeps none of it. Most are evaluated once, so a tree is kept only from its second use. */
export function borrowExpression(attribute: Attribute): Expression {
  return attribute instanceof SkimmedAttribute ? attribute.lend() : attribute.expression;
}

/** A copy that is plain data all the way down. */
export function plainAttribute({ name, expression, range }: Attribute): Attribute {
  return { name, expression, range };
}

export function plainBody({ attributes, blocks, range }: Body): Body {
  return {
    attributes: attributes.map(plainAttribute),
    blocks: blocks.map((block) => ({ ...block, body: plainBody(block.body) })),
    range,
  };
}

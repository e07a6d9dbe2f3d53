import type { JsonStringMode } from "@tfwalk/hcl/syntax/json-body";

/** What a body may hold. It also tells the JSON parser which keys are blocks, and how to read each string. */
export interface Schema {
  readonly attributes: ReadonlyMap<string, JsonStringMode>;
  readonly blocks: ReadonlyMap<string, BlockSchema>;
  /** Present where the body takes arguments and blocks that are not listed. */
  readonly otherAttributes?: JsonStringMode;
  readonly aroundDynamic?: BlockSchema;
  readonly required: readonly string[];
  /** Which of the listed names only Terraform or a newer OpenTofu knows. */
  readonly foreign: readonly string[];
}

export interface BlockSchema {
  readonly labels: number;
  readonly labelNames: readonly string[];
  readonly body: Schema;
}

interface Description {
  /** Arguments that are evaluated during the walk. */
  readonly values?: readonly string[];
  /** Arguments that are constants, so a JSON string is plain text. */
  readonly constants?: readonly string[];
  /** Arguments that are never evaluated: addresses, keywords and types. */
  readonly names?: readonly string[];
  readonly blocks?: Readonly<Record<string, BlockSchema>>;
  readonly others?: JsonStringMode;
  readonly required?: readonly string[];
  readonly foreign?: readonly string[];
}

export function body(description: Description): Schema {
  const { values = [], constants = [], names = [], blocks = {}, others, required = [], foreign = [] } = description;
  const attributes = new Map<string, JsonStringMode>([
    ...values.map((name) => [name, "template"] as const),
    ...constants.map((name) => [name, "literal"] as const),
    ...names.map((name) => [name, "expression"] as const),
  ]);
  const aroundDynamic = blocks.dynamic?.body.blocks.get("content");
  return {
    attributes,
    blocks: new Map(Object.entries(blocks)),
    otherAttributes: others,
    aroundDynamic,
    required,
    foreign,
  };
}

export function block(content: Schema, ...labelNames: string[]): BlockSchema {
  return { labels: labelNames.length, labelNames, body: content };
}

export const conditionSchema = body({
  values: ["condition", "error_message"],
  required: ["condition", "error_message"],
});

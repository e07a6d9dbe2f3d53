import { error, withCode, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Block, Body, Expression } from "@tfwalk/hcl/syntax/ast";
import { missingArgument, placeOfMissing, unsupportedArgument, wrongLabels } from "./body-errors";

export interface DynamicBlock {
  readonly forEach: Expression;
  readonly iterator: string;
  /** Present where the blocks make a map. */
  readonly label: Expression | undefined;
  readonly content: Body;
}

/** Reads the parts of a `dynamic` block that makes blocks of `type`. */
export function readDynamicBlock({ body }: Block, type: string, isLabelled: boolean): DynamicBlock | Diagnostic[] {
  const required = isLabelled ? ["for_each", "labels"] : ["for_each"];
  const find = (name: string): Expression | undefined => body.attributes.find((one) => one.name === name)?.expression;
  const diagnostics = [
    ...required.filter((name) => find(name) === undefined).map((name) => missingArgument(name, body)),
    ...body.attributes
      .filter(({ name }) => name !== "iterator" && !required.includes(name))
      .map((attribute) => unsupportedArgument(attribute, " The arguments to repeat belong in the content block.")),
    ...body.blocks.flatMap(checkInnerBlock),
  ];
  const [forEach, iterator, labels] = [find("for_each"), find("iterator"), find("labels")];
  if (forEach === undefined || diagnostics.length > 0) return diagnostics;

  if (iterator !== undefined && (iterator.kind !== "traversal" || iterator.steps.length > 0)) {
    const summary = iterator.kind === "traversal" ? "Invalid dynamic iterator name" : "Invalid expression";
    return [error(summary, "iterator must be one bare name.", iterator.range)];
  }
  const label = labels && onlyLabel(labels);
  if (label !== undefined && "severity" in label) return [label];
  const [content, extra] = body.blocks;
  if (content === undefined) {
    return [
      error("Missing dynamic content block", "Add a content block with the body to repeat.", placeOfMissing(body)),
    ];
  }
  if (extra !== undefined) {
    return [error("Extraneous dynamic content block", "A dynamic block has one content block.", extra.range)];
  }
  return { forEach, iterator: iterator?.name ?? type, label, content: content.body };
}

function checkInnerBlock(block: Block): Diagnostic[] {
  if (block.type === "content") return block.labels.length === 0 ? [] : [wrongLabels(block, undefined)];
  return [error("Unsupported block type", `Move this ${block.type} block into the content block.`, block.range)];
}

function onlyLabel(labels: Expression): Expression | Diagnostic {
  const detail = "These blocks take one label, so write labels = [KEY].";
  if (labels.kind !== "tuple") return error("Invalid expression", detail, labels.range);
  const [label, extra] = labels.items;
  if (extra !== undefined) return error("Extraneous dynamic block label", detail, extra.range);
  return label ?? withCode("missing-label", error("Insufficient dynamic block labels", detail, labels.range));
}

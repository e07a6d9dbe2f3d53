import type { Diagnostic } from "../diagnostics/diagnostic";
import { SourceFile } from "../diagnostics/range";
import { defaultLanguageLimits } from "../limits";
import type { Body, Step, TemplatePart } from "../syntax/ast";
import { parseJsonFile, type JsonBodySchema } from "../syntax/json-body";
import { parseExpression, parseFile, parseTemplate } from "../syntax/parser";

const anything: JsonBodySchema = {};
const jsonSchema: JsonBodySchema = {
  blocks: new Map([
    ["locals", { labels: 0, body: anything }],
    ["resource", { labels: 2, body: { blocks: new Map() } }],
    [
      "variable",
      {
        labels: 1,
        body: {
          attributes: new Map([
            ["type", "expression"],
            ["default", "literal"],
          ]),
        },
      },
    ],
  ]),
};

const source = (text: string) => new SourceFile("test", text);

export const parse = {
  file: (text: string, limits = defaultLanguageLimits) => parseFile(source(text), limits),
  expression: (text: string, limits = defaultLanguageLimits) => parseExpression(source(text), limits),
  template: (text: string, limits = defaultLanguageLimits) => parseTemplate(source(text), limits),
  json: (text: string, limits = defaultLanguageLimits) => parseJsonFile(source(text), jsonSchema, limits),
};

/** Each diagnostic as `LINE: SUMMARY`. */
export function problems({ diagnostics }: { diagnostics: readonly Diagnostic[] }): string[] {
  return diagnostics.map(({ range, summary }) => `${range?.start.line}: ${summary}`);
}

export function showBody({ attributes, blocks }: Body): string {
  return [
    ...attributes.map(({ name, expression }) => `${name} = ${show(expression)}`),
    ...blocks.map(({ type, labels, body }) => `${[type, ...labels].join("/")} {${showBody(body)}}`),
  ].join("; ");
}

/** Writes a tree with a bracket around each node, so that its shape shows. */
export function show(node: TemplatePart): string {
  switch (node.kind) {
    case "string":
      return JSON.stringify(node.value);
    case "number":
      return node.digits;
    case "bool":
      return String(node.value);
    case "null":
    case "invalid":
      return node.kind;
    case "traversal":
      return node.name + showSteps(node.steps);
    case "access":
      return `(${show(node.source)} ${showSteps(node.steps)})`;
    case "call":
      return `${node.name}(${showAll(node.args)}${node.expandLast ? "..." : ""})`;
    case "template":
      return `${node.unwrap ? "unwrap" : "join"}<${showAll(node.parts)}>`;
    case "if-directive":
      return `if ${show(node.condition)} <${showAll(node.whenTrue)}> <${showAll(node.whenFalse)}>`;
    case "for-directive":
      return `for ${node.keyName ?? "_"} ${node.valueName} ${show(node.collection)} <${showAll(node.body)}>`;
    case "tuple":
      return `[${showAll(node.items)}]`;
    case "object":
      return `{${node.items.map(({ key, value }) => `${show(key)}: ${show(value)}`).join(", ")}}`;
    case "for": {
      const result = `${node.key ? `${show(node.key)} => ` : ""}${show(node.value)}${node.group ? "..." : ""}`;
      const filter = node.condition ? ` if ${show(node.condition)}` : "";
      return `(for ${node.keyName ?? "_"} ${node.valueName} ${show(node.collection)}: ${result}${filter})`;
    }
    case "conditional":
      return `(${show(node.condition)} ? ${show(node.whenTrue)} : ${show(node.whenFalse)})`;
    case "binary":
      return `(${show(node.first)}${node.rest.map(({ operator, operand }) => ` ${operator} ${show(operand)}`).join("")})`;
    case "unary":
      return `(${node.operator}${show(node.operand)})`;
    case "parentheses":
      return `group(${show(node.inner)})`;
  }
}

function showAll(nodes: readonly TemplatePart[]): string {
  return nodes.map(show).join(", ");
}

function showSteps(steps: readonly Step[]): string {
  const showStep = (step: Step) =>
    step.kind === "attribute"
      ? `.${step.name}`
      : step.kind === "index"
        ? `[${show(step.key)}]`
        : `*<${showSteps(step.each)}>`;
  return steps.map(showStep).join("");
}

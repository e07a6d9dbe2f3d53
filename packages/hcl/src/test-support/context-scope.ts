import fs from "node:fs";
import path from "node:path";
import { refusal } from "../diagnostics/diagnostic";
import { SourceFile } from "../diagnostics/range";
import { basicScope } from "../eval/basic-scope";
import { evaluate } from "../eval/expression";
import type { Environment, Scope } from "../eval/scope";
import { lazy } from "../lazy";
import { defaultLanguageLimits } from "../limits";
import type { Block, Expression } from "../syntax/ast";
import { parseFile } from "../syntax/parser";
import { decodeConstraint } from "../eval/type-expression";
import { applyConstraint } from "../values/constraint";
import { withMarks } from "../values/marking";
import { EPHEMERAL, SENSITIVE } from "../values/marks";
import { stringType } from "../values/type";
import { NOT_NULL, objectValue, stringValue, unknownValue, type Value } from "../values/value";
import { expressionsDirectory, testEnvironment } from "./environment";

const UNDECLARED = new Map([
  ["var", "Reference to undeclared input variable"],
  ["local", "Reference to undeclared local value"],
]);

const contextBlocks = lazy(() => {
  const text = fs.readFileSync(path.join(expressionsDirectory, "context/main.tf"), "utf8");
  return parseFile(new SourceFile("main.tf", text), defaultLanguageLimits).body.blocks;
});

function valueOf(expression: Expression, scope: Scope): Value {
  const { value, diagnostics } = evaluate(expression, scope);
  if (diagnostics[0] !== undefined) throw new Error(`${expression.range.text}: ${diagnostics[0].detail}`);
  return value;
}

function variableValue({ body }: Block, scope: Scope): Value {
  const settings = new Map(body.attributes.map(({ name, expression }) => [name, expression]));
  const type = settings.get("type");
  const given = valueOf(settings.get("default")!, scope);
  const value = type === undefined ? given : applyConstraint(given, decodeConstraint(type, scope).constraint);
  return withMarks(value, (settings.has("sensitive") ? SENSITIVE : 0) | (settings.has("ephemeral") ? EPHEMERAL : 0));
}

function pendingResource(): Value {
  const origin = (name: string) => ({
    subject: `terraform_data.pending.${name}`,
    reason: "is decided during apply",
    offline: false,
  });
  return objectValue(
    new Map<string, Value>([
      ["id", unknownValue(stringType, origin("id"), NOT_NULL)],
      ["input", stringValue("known")],
      ["output", unknownValue(stringType, origin("output"))],
    ]),
  );
}

/** The variables, locals and resource of fixtures/expressions/context, and any plain names in `variables`. */
export function contextScope(
  variables: ReadonlyMap<string, Value> = new Map(),
  environment: Environment = testEnvironment(),
): Scope {
  const basic = basicScope(environment, variables);
  const declared = new Map<string, () => Value>([
    ["terraform_data.pending", pendingResource],
    ["path.module", () => stringValue(".")],
    ["path.root", () => stringValue(".")],
    ["tofu.workspace", () => stringValue("default")],
    ["terraform.workspace", () => stringValue("default")],
  ]);
  const scope: Scope = {
    ...basic,
    resolve(traversal) {
      if (variables.has(traversal.name)) return basic.resolve(traversal);
      const [step] = traversal.steps;
      const address = step?.kind === "attribute" ? `${traversal.name}.${step.name}` : undefined;
      const value = address === undefined ? undefined : declared.get(address)?.();
      if (value !== undefined) return { value, consumed: 1 };
      const summary =
        address === undefined
          ? "Invalid reference"
          : (UNDECLARED.get(traversal.name) ?? "Reference to undeclared resource");
      return refusal(summary, `${address ?? traversal.name} is not declared.`, traversal.range);
    },
  };
  for (const block of contextBlocks()) {
    if (block.type === "variable")
      declared.set(
        `var.${block.labels[0]}`,
        lazy(() => variableValue(block, scope)),
      );
    if (block.type !== "locals") continue;
    for (const { name, expression } of block.body.attributes)
      declared.set(
        `local.${name}`,
        lazy(() => valueOf(expression, scope)),
      );
  }
  return scope;
}

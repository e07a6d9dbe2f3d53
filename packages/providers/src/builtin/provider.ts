import type { CallResult, Provider, ProviderContext, ProviderFunction } from "@tfwalk/core/providers/provider";
import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { Budget } from "@tfwalk/hcl/eval/budget";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import type { Scope } from "@tfwalk/hcl/eval/scope";
import { isIdentifier } from "@tfwalk/hcl/syntax/identifier";
import { parseFile } from "@tfwalk/hcl/syntax/parser";
import { quote } from "@tfwalk/hcl/values/quote";
import { normalise } from "@tfwalk/hcl/values/text";
import { dynamicType, stringType } from "@tfwalk/hcl/values/type";
import { nullValue, objectValue, stringValue, type Value } from "@tfwalk/hcl/values/value";
import { SourceWriter } from "./source-writer";
import { builtinResources } from "./terraform-data";

const SMALL_SIZE = 256;
/** With one of these, even a short text can take long to evaluate. */
const LOOP_OR_EXPONENT = /\bfor\b|\b\d[\d.]*[eE][-+]?\d+\b/;

/** The provider `terraform.io/builtin/terraform`. */
export function builtinProvider(context: ProviderContext): Provider {
  const functions = new Map<string, ProviderFunction>([
    [
      "decode_tfvars",
      {
        description: "Reads the text of a .tfvars file as an object.",
        parameters: [{ name: "content", type: dynamicType }],
        returns: dynamicType,
        ...calling(decodeTfvars, context, isPlainText),
      },
    ],
    [
      "encode_expr",
      {
        description: "Writes a value as an expression.",
        parameters: [{ name: "expr", type: dynamicType }],
        returns: stringType,
        ...calling(encodeExpression, context, isSmall),
      },
    ],
    [
      "encode_tfvars",
      {
        description: "Writes an object as the text of a .tfvars file.",
        parameters: [{ name: "input", type: dynamicType }],
        returns: stringType,
        ...calling(encodeTfvars, context, isSmall),
      },
    ],
  ]);
  return { functions: () => functions, resources: builtinResources, close: () => Promise.resolve() };
}

function calling(
  run: (argument: Value, context: ProviderContext) => Value,
  context: ProviderContext,
  isQuick: (argument: Value) => boolean,
): Pick<ProviderFunction, "call" | "callIfQuick"> {
  const call = (args: readonly Value[]): CallResult => {
    try {
      return { kind: "value", value: run(args[0] ?? nullValue(), context) };
    } catch (failure) {
      if (failure instanceof Refusal) return { kind: "refusal", summary: failure.summary, detail: failure.message };
      if (failure instanceof ValueError) return { kind: "error", message: failure.message };
      throw failure;
    }
  };
  return { call, callIfQuick: (args) => (isQuick(args[0] ?? nullValue()) ? call(args) : undefined) };
}

function isSmall({ size }: Value): boolean {
  return size <= SMALL_SIZE;
}

function isPlainText(value: Value): boolean {
  return value.kind === "string" && isSmall(value) && !LOOP_OR_EXPONENT.test(value.value);
}

function written(writer: SourceWriter, { limits }: ProviderContext): Value {
  const budget = new Budget(limits);
  return stringValue(writer.finish(budget.reserve.bind(budget)));
}

function encodeExpression(value: Value, context: ProviderContext): Value {
  const writer = new SourceWriter();
  writer.writeValue(value);
  return written(writer, context);
}

function encodeTfvars(value: Value, context: ProviderContext): Value {
  if (value.kind !== "object") throw new ValueError(`an object is required, not a ${value.kind}`);
  for (const key of value.entries.keys()) {
    if (!isIdentifier(key)) throw new ValueError(`the key ${quote(key)} cannot be the name of a variable`);
  }
  const writer = new SourceWriter();
  writer.writeAttributes(value.entries);
  return written(writer, context);
}

function decodeTfvars(content: Value, { files, directory, limits }: ProviderContext): Value {
  if (content.kind !== "string") throw new ValueError("a string is required");
  const { body, diagnostics } = parseFile(new SourceFile("tfvars", content.value), limits);
  stopAtFirst(diagnostics);
  stopAtFirst(body.blocks.map(({ range }) => error("Unexpected block", "Write name = { ... } instead.", range)));
  const scope: Scope = {
    environment: { files, directory, limits, homeDirectory: undefined, reportGap: () => undefined },
    resolve: ({ range }) => error("Variables not allowed", "Write the value out.", range),
    forbidsCalls: true,
    findFunction: ({ range }) => error("Function calls not allowed", "Write the value out.", range),
  };
  const budget = new Budget(limits);
  let size = 0;
  const entries = new Map<string, Value>();
  for (const { name, expression } of body.attributes) {
    const evaluation = evaluate(expression, scope);
    stopAtFirst(evaluation.diagnostics);
    budget.reserve((size += evaluation.value.size));
    entries.set(normalise(name), evaluation.value);
  }
  return objectValue(entries);
}

function stopAtFirst(diagnostics: readonly Diagnostic[]): void {
  const mistake = diagnostics[0];
  if (mistake === undefined) return;
  if (mistake.uncatchable) throw new Refusal(mistake.summary, mistake.detail);
  throw new ValueError(`${mistake.summary} on line ${mistake.range?.start.line ?? 1} of the text: ${mistake.detail}`);
}

import { readSource } from "@tfwalk/core/files/source";
import { defaultLimits } from "@tfwalk/core/limits";
import { hasErrors } from "@tfwalk/hcl/diagnostics/diagnostic";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { locate } from "@tfwalk/hcl/functions/file-access";
import type { CallExpression, Expression } from "@tfwalk/hcl/syntax/ast";
import { parseTemplate } from "@tfwalk/hcl/syntax/parser";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { SECRET, SENSITIVE } from "@tfwalk/hcl/values/marks";
import { stringType } from "@tfwalk/hcl/values/type";
import {
  boolValue,
  isMapping,
  isSequence,
  NOT_NULL,
  nullValue,
  numberValue,
  stringValue,
  unknownValue,
  type MappingValue,
  type Value,
} from "@tfwalk/hcl/values/value";
import type { Names } from "../evaluation/bindings";
import { textOf } from "../evaluation/values";
import type { SymbolicEvaluator } from "./evaluator";
import { computed, describeValue, readingsOf, UNREAD_FILES } from "./terms";
import { joinedText } from "./text";

/** These only move the elements of known collections about, so each unknown element keeps its term. */
const MOVES_ELEMENTS = new Set([
  "merge",
  "concat",
  "flatten",
  "values",
  "zipmap",
  "slice",
  "reverse",
  "tolist",
  "tomap",
  "chunklist",
  "coalescelist",
  "setproduct",
]);
const ENCODINGS = new Map([
  ["jsonencode", "json"],
  ["yamlencode", "yaml"],
] as const);

export function evaluateSymbolicCall(call: CallExpression, names: Names, evaluator: SymbolicEvaluator): Value {
  const name = call.name.replace(/^core::/, "");
  if ((name === "try" || name === "can") && !call.expandLast) return evaluateGuard(name, call, names, evaluator);
  const written = call.args.map((argument) => evaluator.evaluate(argument, names));
  const last = written.at(-1);
  const isSpread = call.expandLast && last !== undefined && isSequence(last);
  const args = isSpread
    ? [...written.slice(0, -1), ...last.items.map((item) => withMarks(item, last.marks & SECRET))]
    : written;
  const build = (parts: Expression[]): Expression => ({
    ...call,
    args: parts,
    expandLast: call.expandLast && !isSpread,
  });
  const special = args.every(({ whollyKnown }) => whollyKnown) ? undefined : onUnknowns(name, args, evaluator);
  if (special !== undefined) return special;
  if (MOVES_ELEMENTS.has(name) && args.every(({ kind }) => kind !== "unknown")) {
    const moved = evaluator.run(args, build);
    if (moved.kind !== "unknown") return moved;
  }
  const result = evaluator.apply(
    call.expandLast && !isSpread ? `${name}...` : name,
    args,
    build,
    (texts) => `${name}(${texts.join(", ")})`,
  );
  if (result.kind !== "unknown" || !/^(file|template)/.test(name)) return result;
  const readings = new Set([...readingsOf(result), UNREAD_FILES]);
  return computed({ operator: "read", operands: [result], like: result, text: describeValue(result), readings });
}

/** The functions that can see past an unknown part of an argument, which the language's own make wholly unknown. */
function onUnknowns(name: string, args: readonly Value[], evaluator: SymbolicEvaluator): Value | undefined {
  const [first = nullValue(), second = nullValue(), third] = args;
  const format = ENCODINGS.get(name as "jsonencode");
  if (format !== undefined) {
    const like = unknownValue(stringType, undefined, NOT_NULL);
    return computed({
      operator: name,
      operands: [first],
      like,
      text: `${name}(${describeValue(first)})`,
      encoded: { format, value: first },
    });
  }
  switch (name) {
    case "sensitive":
      return withMarks(first, SENSITIVE);
    case "lookup":
      if (!isMapping(first) || second.kind !== "string") return undefined;
      return first.entries.has(second.value) || third === undefined ? evaluator.index(first, second) : third;
    case "element":
      if (
        !isSequence(first) ||
        first.items.length === 0 ||
        second.kind !== "number" ||
        typeof second.value !== "number"
      )
        return undefined;
      return evaluator.index(first, numberValue(second.value % first.items.length));
    case "one":
      return isSequence(first) && first.items.length === 1 ? first.items[0] : undefined;
    case "coalesce":
      return coalesced(args);
    case "join":
      return first.kind === "string" && args.length === 2 && isSequence(second) && second.kind !== "set"
        ? joinedText(second.items.flatMap((item) => [first, withMarks(item, second.marks & SECRET)]).slice(1))
        : undefined;
    case "format":
      return formatted(first, args.slice(1));
    case "templatefile":
      return first.kind === "string" && isMapping(second) ? rendered(first.value, second, evaluator) : undefined;
    default:
      return undefined;
  }
}

function coalesced(args: readonly Value[]): Value | undefined {
  const [first, second] = args.filter((value) => value.kind !== "null" && textOf(value) !== "");
  return first?.kind !== "unknown" || second === undefined ? first : undefined;
}

function formatted(format: Value, args: readonly Value[]): Value | undefined {
  const texts = textOf(format)?.split("%s");
  if (texts?.length !== args.length + 1 || texts.some((text) => text.includes("%"))) return undefined;
  return joinedText(
    texts.flatMap((text, index) => [withMarks(stringValue(text), format.marks), ...args.slice(index, index + 1)]),
  );
}

/** The template's own text takes part in the term, and its path does not. */
function rendered(path: string, variables: MappingValue, evaluator: SymbolicEvaluator): Value {
  const { environment } = evaluator.scope;
  const source = readSource(
    { ...environment, limits: { ...defaultLimits, ...environment.limits } },
    locate(path, environment),
  );
  const parsed = source instanceof SourceFile ? parseTemplate(source, environment.limits) : undefined;
  if (parsed === undefined || hasErrors(parsed.diagnostics)) throw new ValueError("the template cannot be read");
  return withMarks(evaluator.evaluate(parsed.expression, variables.entries), variables.marks & SECRET);
}

/** An argument that cannot fail any more is the answer, though parts of it are unknown. */
function evaluateGuard(
  name: "try" | "can",
  { args }: CallExpression,
  names: Names,
  evaluator: SymbolicEvaluator,
): Value {
  const candidates: Value[] = [];
  for (const argument of args) {
    const { risks } = evaluator;
    let value: Value;
    try {
      value = evaluator.evaluate(argument, names);
    } catch (thrown) {
      if (thrown instanceof ValueError) continue;
      throw thrown;
    }
    const isSure = value.whollyKnown || evaluator.risks === risks;
    if (isSure && candidates.length === 0) return name === "can" ? boolValue(true) : value;
    candidates.push(value);
    if (isSure) break;
  }
  if (candidates.length > 0)
    return computed({
      operator: name,
      operands: candidates,
      text: `${name}(${candidates.map((value) => describeValue(value)).join(", ")})`,
    });
  if (name === "can") return boolValue(false);
  throw new ValueError("no argument of try works");
}

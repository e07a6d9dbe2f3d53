import { traversalsIn } from "@tfwalk/core/decoding/names";
import { entriesOf as collectionEntries } from "@tfwalk/core/evaluation/entries";
import { appendTo } from "@tfwalk/core/lists";
import { isError } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { getAttribute, getIndex } from "@tfwalk/hcl/eval/access";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import type { Resolution, Scope } from "@tfwalk/hcl/eval/scope";
import type {
  BinaryExpression,
  BinaryOperator,
  ConditionalExpression,
  Expression,
  ForExpression,
  Step,
  TemplatePart,
  Traversal,
} from "@tfwalk/hcl/syntax/ast";
import { convert } from "@tfwalk/hcl/values/convert";
import { CONVERSION } from "@tfwalk/hcl/values/inexact";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { NO_MARKS, SECRET } from "@tfwalk/hcl/values/marks";
import { mapEntries } from "@tfwalk/hcl/values/parts";
import { stringType } from "@tfwalk/hcl/values/type";
import {
  boolValue,
  isMapping,
  isSequence,
  nullValue,
  objectValue,
  stringValue,
  tupleValue,
  type Value,
} from "@tfwalk/hcl/values/value";
import type { Names } from "../evaluation/bindings";
import { meaningOf } from "../evaluation/meaning";
import { patternsOfValue } from "../evaluation/patterns";
import { isTrue, textOf } from "../evaluation/values";
import { attempt } from "../files/paths";
import { evaluateSymbolicCall } from "./calls";
import { asPartsOf, computed, describeValue, partOf, termOf } from "./terms";
import { joinedText } from "./text";

/** Gives names their values, each unknown with its term. */
export interface SymbolicScope extends Pick<Scope, "environment" | "findFunction"> {
  /** Undefined where the name means nothing. */
  lookUp(use: Traversal): Resolution | undefined;
}

const MOST_STEPS = 2_000_000;

/**
 * Evaluates as the walk does, but gives each unknown a term. It leaves every operation on known values to the
 * language's own evaluator, and decides for itself only what is evaluated, and in what order.
 */
export class SymbolicEvaluator {
  readonly scope: SymbolicScope;
  /** How many operations there have been that may fail once their unknown operand is known. */
  risks = 0;
  /** How many loops over unknown collections are around the present expression. It names their variables. */
  #depth = 0;
  #steps = 0;

  constructor(scope: SymbolicScope) {
    this.scope = scope;
  }

  /** What fails, as an argument of a module that has no instances may, is an unknown that stands for its syntax. */
  evaluateSafely(expression: Expression, names: Names): Value {
    this.#steps = 0;
    try {
      return this.evaluate(expression, names);
    } catch (thrown) {
      if (!(thrown instanceof ValueError || thrown instanceof Refusal)) throw thrown;
      const operands = traversalsIn(expression).flatMap((use) => attempt(() => this.#start(use, names).value) ?? []);
      return computed({ operator: meaningOf(expression), operands, text: "(not evaluated)" });
    }
  }

  evaluate(expression: Expression, names: Names): Value {
    if (++this.#steps > MOST_STEPS)
      throw new Refusal("Expression too large", "It is too large to compare part by part.");
    switch (expression.kind) {
      case "parentheses":
        return this.evaluate(expression.inner, names);
      case "traversal": {
        const { value, consumed } = this.#start(expression, names);
        return this.#follow(value, expression.steps.slice(consumed), names);
      }
      case "access":
        return this.#follow(this.evaluate(expression.source, names), expression.steps, names);
      case "tuple":
        return tupleValue(expression.items.map((item) => this.evaluate(item, names)));
      case "object":
        return this.#object(
          expression.items.map(({ key, value }) => [this.evaluate(key, names), this.evaluate(value, names)]),
          false,
        );
      case "template": {
        const [only] = expression.parts;
        const isBare =
          expression.unwrap && only !== undefined && only.kind !== "if-directive" && only.kind !== "for-directive";
        return isBare ? this.evaluate(only, names) : this.#template(expression.parts, names);
      }
      case "conditional":
        return this.#conditional(expression, names);
      case "for":
        return this.#for(expression, names);
      case "call":
        return evaluateSymbolicCall(expression, names, this);
      case "unary":
        return this.apply(
          expression.operator,
          [this.evaluate(expression.operand, names)],
          ([operand = expression]) => ({ ...expression, operand }),
          ([text]) => `${expression.operator}${text ?? ""}`,
        );
      case "binary":
        return expression.rest.reduce(
          (left, { operator, operand }) => this.#binary(expression, operator, left, operand, names),
          this.evaluate(expression.first, names),
        );
      default:
        return this.#plain(expression, []);
    }
  }

  /** Has the language's evaluator work on `operands`, which `build` puts into an expression, and stamps the result. */
  apply(
    operator: string,
    operands: readonly Value[],
    build: (parts: Expression[]) => Expression,
    write: (texts: string[]) => string,
  ): Value {
    const result = this.run(operands, build);
    if (result.whollyKnown) return result;
    this.risks++;
    return asPartsOf(
      computed({ operator, operands, text: write(operands.map((value) => describeValue(value))) }),
      result,
    );
  }

  /** As `apply`, but the unknown parts of the result keep whatever origin the operation gave them. */
  run(operands: readonly Value[], build: (parts: Expression[]) => Expression): Value {
    const { range } = build([]);
    return this.#plain(
      build(operands.map((_, index) => ({ kind: "traversal", name: String(index), steps: [], range }))),
      operands,
    );
  }

  /** `source[key]`. A part of a known collection keeps its own term. */
  index(source: Value, key: Value): Value {
    const name = textOf(key);
    const found =
      name !== undefined && (source.kind === "unknown" || isMapping(source))
        ? withMarks(getAttribute(source, name), key.marks)
        : getIndex(source, key);
    const isListed =
      source.kind === "unknown" && name !== undefined && source.refinements.attributes?.has(name) === true;
    if (found.whollyKnown || isListed || (source.kind !== "unknown" && key.whollyKnown && found.origin !== CONVERSION))
      return found;
    // An instance has whichever attribute is read, or the plan would fail. A module may well lack an output.
    const term = termOf(source);
    if (term?.instance === undefined || term.isModule === true) this.risks++;
    return partOf(source, key, found);
  }

  /** Evaluates `body` once for each element, or once for an element that stands for any where they are unknown. */
  loop<Result>(
    collection: Value,
    body: (key: Value, value: Value) => Result,
  ): { results: Result[]; isListed: boolean } {
    const entries =
      collection.kind === "unknown" || (collection.kind === "set" && !collection.whollyKnown)
        ? undefined
        : collectionEntries(collection);
    if (entries !== undefined)
      return {
        results: entries.map(([key, value]) =>
          body(withMarks(key, collection.marks & SECRET), withMarks(value, collection.marks & SECRET)),
        ),
        isListed: true,
      };
    if (collection.whollyKnown) throw new ValueError("it is not a collection");
    this.risks++;
    const element = (part: string): Value =>
      computed({ operator: `${part} ${this.#depth}`, operands: [collection], text: part });
    const [key, value] = [element("key"), element("value")];
    this.#depth++;
    try {
      return { results: [body(key, value)], isListed: false };
    } finally {
      this.#depth--;
    }
  }

  #plain(expression: Expression, operands: readonly Value[]): Value {
    const { scope } = this;
    const { value, diagnostics } = evaluate(expression, {
      environment: scope.environment,
      findFunction: (call) => scope.findFunction(call),
      resolve: ({ name }) => ({ value: operands[Number(name)] ?? nullValue(), consumed: 0 }),
    });
    const failure = diagnostics.find(isError);
    if (failure?.uncatchable) throw new Refusal(failure.summary, failure.detail);
    if (failure !== undefined) throw new ValueError(failure.summary);
    return value;
  }

  #start(use: Traversal, names: Names): Resolution {
    const bound = names.get(use.name);
    const found = bound === undefined ? this.scope.lookUp(use) : { value: bound, consumed: 0 };
    if (found === undefined) throw new ValueError("the name means nothing");
    return found;
  }

  #follow(source: Value, steps: readonly Step[], names: Names): Value {
    return steps.reduce((value, step) => {
      if (step.kind !== "splat")
        return this.index(value, step.kind === "attribute" ? stringValue(step.name) : this.evaluate(step.key, names));
      if (value.kind === "null") return tupleValue([]);
      const isSingle = value.kind === "unknown" ? termOf(value)?.instance !== undefined : !isSequence(value);
      if (isSingle) return tupleValue([this.#follow(value, step.each, names)]);
      const { results, isListed } = this.loop(value, (_, item) => this.#follow(item, step.each, names));
      const each = results[0] === undefined ? "" : describeValue(results[0]).replace(/^value/, "");
      return isListed
        ? tupleValue(results)
        : computed({ operator: "list", operands: [value, ...results], text: `${describeValue(value)}[*]${each}` });
    }, source);
  }

  #object(entries: readonly (readonly [Value, Value])[], groups: boolean): Value {
    if (entries.some(([key]) => !key.whollyKnown)) {
      this.risks++;
      return computed({ operator: `object ${String(groups)}`, operands: entries.flat(), text: "{…}" });
    }
    const named = new Map<string, Value[]>();
    for (const [key, value] of entries) appendTo(named, patternsOfValue(key)[0] ?? "", value);
    const marks = entries.reduce((all, [key]) => all | (key.marks & SECRET), NO_MARKS);
    return withMarks(
      objectValue(mapEntries(named, (values) => (groups ? tupleValue(values) : (values.at(-1) ?? nullValue())))),
      marks,
    );
  }

  #binary(
    expression: BinaryExpression,
    operator: BinaryOperator,
    left: Value,
    operand: Expression,
    names: Names,
  ): Value {
    const settles = left.kind === "bool" && (operator === "&&" ? !left.value : operator === "||" && left.value);
    if (settles) return left;
    const build = ([first = expression, second = expression]: Expression[]): Expression => ({
      ...expression,
      first,
      rest: [{ operator, operand: second }],
    });
    return this.apply(
      operator,
      [left, this.evaluate(operand, names)],
      build,
      (texts) => `(${texts.join(` ${operator} `)})`,
    );
  }

  #conditional(expression: ConditionalExpression, names: Names): Value {
    const test = this.evaluate(expression.condition, names);
    const arm = (syntax: Expression): Value | undefined => attempt(() => this.evaluate(syntax, names));
    if (test.whollyKnown) {
      const [taken, other] = isTrue(test)
        ? [expression.whenTrue, expression.whenFalse]
        : [expression.whenFalse, expression.whenTrue];
      const value = withMarks(this.evaluate(taken, names), test.marks & SECRET);
      // The other arm can only turn a number or a bool into text.
      const isConverted = (value.kind === "number" || value.kind === "bool") && arm(other)?.kind === "string";
      return isConverted ? convert(value, stringType) : value;
    }
    const arms = [expression.whenTrue, expression.whenFalse].map((syntax) => arm(syntax) ?? nullValue());
    const [whenTrue = "", whenFalse = ""] = arms.map((value) => describeValue(value));
    return computed({
      operator: "?",
      operands: [test, ...arms],
      text: `${describeValue(test)} ? ${whenTrue} : ${whenFalse}`,
    });
  }

  #for(
    { keyName = "", valueName, collection: source, key, value, condition, group }: ForExpression,
    names: Names,
  ): Value {
    const collection = this.evaluate(source, names);
    const { results, isListed } = this.loop(collection, (index, element) => {
      const inner = new Map(names).set(keyName, index).set(valueName, element);
      const test = condition === undefined ? boolValue(true) : this.evaluate(condition, inner);
      if (test.whollyKnown && !isTrue(test)) return [];
      return [
        { test, key: key === undefined ? nullValue() : this.evaluate(key, inner), value: this.evaluate(value, inner) },
      ];
    });
    const kept = results.flat();
    if (isListed && kept.every(({ test }) => test.whollyKnown)) {
      return key === undefined
        ? tupleValue(kept.map((each) => each.value))
        : this.#object(
            kept.map((each) => [each.key, each.value]),
            group,
          );
    }
    const operands = [...(isListed ? [] : [collection]), ...kept.flatMap((each) => [each.test, each.key, each.value])];
    const text = `[for value in ${describeValue(collection)} : ${kept[0] === undefined ? "…" : describeValue(kept[0].value)}]`;
    return computed({ operator: `for ${String(group)}`, operands, text });
  }

  #template(parts: readonly TemplatePart[], names: Names): Value {
    return joinedText(parts.map((part) => this.#templatePart(part, names)));
  }

  #templatePart(part: TemplatePart, names: Names): Value {
    if (part.kind === "if-directive") {
      const test = this.evaluate(part.condition, names);
      if (test.whollyKnown)
        return withMarks(this.#template(isTrue(test) ? part.whenTrue : part.whenFalse, names), test.marks & SECRET);
      const arms = [part.whenTrue, part.whenFalse].map((arm) => this.#template(arm, names));
      return computed({ operator: "?", operands: [test, ...arms], text: `${describeValue(test)} ? … : …` });
    }
    if (part.kind !== "for-directive") return this.evaluate(part, names);
    const collection = this.evaluate(part.collection, names);
    const { results, isListed } = this.loop(collection, (key, value) =>
      this.#template(part.body, new Map(names).set(part.keyName ?? "", key).set(part.valueName, value)),
    );
    const text = `[for value in ${describeValue(collection)} : ${results.map((value) => describeValue(value)).join()}]`;
    return isListed
      ? joinedText(results)
      : computed({ operator: "for text", operands: [collection, ...results], text });
  }
}

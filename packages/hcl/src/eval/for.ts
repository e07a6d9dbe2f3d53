import type { Expression, ForExpression } from "../syntax/ast";
import { hasUncertainOrder } from "../values/inexact";
import { withForm, withMarks } from "../values/marking";
import { SECRET, UNORDERED, type Marks } from "../values/marks";
import { joinOrigins, type Origin } from "../values/origin";
import { mapEntries } from "../values/parts";
import { quote } from "../values/quote";
import { boolType, dynamicType, stringType, type Type } from "../values/type";
import { lengthBounds, unknownFrom } from "../values/unknown";
import {
  isMapping,
  isSequence,
  objectValue,
  tupleValue,
  unknownValue,
  type MappingValue,
  type SequenceValue,
  type Value,
} from "../values/value";
import { OBJECT_STEPS, TUPLE_STEPS } from "./collections";
import { evaluateCollection, loop, withLoopVariables } from "./loop";
import type { Run } from "./run";

export function evaluateFor(expression: ForExpression, run: Run): Value {
  const collection = evaluateCollection(expression, run);
  const isKnown = isSequence(collection) || isMapping(collection);
  const { condition } = expression;
  const isUnused = isKnown ? lengthBounds(collection).maxLength === 0 : collection.type.kind !== "dynamic";
  if (condition !== undefined && (isUnused || condition.kind === "null")) checkCondition(expression, condition, run);
  return isKnown ? new Comprehension(expression, collection, run).evaluate() : unknownFrom(dynamicType, [collection]);
}

/** A condition that no element could pass is an error even when there is no element to try it on. */
function checkCondition(expression: ForExpression, condition: Expression, run: Run): void {
  withLoopVariables(expression, run, () => {
    const value = run.evaluate(condition);
    if (value.kind === "null") run.fail("Condition is null", "Give true or false.", condition.range);
    else run.convert(value, boolType, "Invalid 'for' condition", "The condition", condition.range);
  });
}

class Comprehension {
  readonly #expression: ForExpression;
  readonly #collection: SequenceValue | MappingValue;
  readonly #run: Run;
  #marks: Marks;
  #size = 0;
  /** Set once a condition or a key is unknown, which leaves the shape of the result open. */
  #isUnknown = false;
  #origin: Origin | undefined;

  constructor(expression: ForExpression, collection: SequenceValue | MappingValue, run: Run) {
    this.#expression = expression;
    this.#collection = collection;
    this.#run = run;
    this.#marks = collection.marks;
  }

  evaluate(): Value {
    const { key } = this.#expression;
    const built = key === undefined ? this.#buildTuple() : this.#buildObject(key);
    return withMarks(
      this.#isUnknown ? unknownValue(dynamicType, this.#origin) : this.#run.budget.admit(built),
      this.#marks,
    );
  }

  #buildTuple(): Value {
    const items: Value[] = [];
    this.#run.budget.spend(TUPLE_STEPS);
    loop(this.#expression, this.#collection, this.#run, () => {
      if (this.#passes()) items.push(this.#element());
    });
    return this.#inLoopOrder(items);
  }

  #inLoopOrder(items: readonly Value[]): Value {
    const tuple = tupleValue(items);
    return items.length > 1 && hasUncertainOrder(this.#collection) ? withForm(tuple, UNORDERED) : tuple;
  }

  #buildObject(keyExpression: Expression): Value {
    const entries = new Map<string, Value>();
    const groups = new Map<string, Value[]>();
    this.#run.budget.spend(OBJECT_STEPS);
    loop(this.#expression, this.#collection, this.#run, () => {
      const key = this.#passes()
        ? this.#decider(keyExpression, stringType, "Invalid object key", "The key")
        : undefined;
      if (key?.kind !== "string") return;
      const element = this.#element();
      if (this.#expression.group) {
        const group = groups.get(key.value);
        if (group === undefined) groups.set(key.value, [element]);
        else group.push(element);
      } else if (entries.has(key.value)) this.#reportDuplicate(key.value, keyExpression);
      else entries.set(key.value, element);
    });
    return objectValue(this.#expression.group ? mapEntries(groups, (group) => this.#inLoopOrder(group)) : entries);
  }

  #reportDuplicate(key: string, { range }: Expression): void {
    const named = (this.#marks & SECRET) === 0 ? `the key ${quote(key)}` : "the same key";
    this.#run.fail(
      "Duplicate object key",
      `Two elements have ${named}. To group their values, write ... after the value.`,
      range,
    );
  }

  #passes(): boolean {
    const { condition } = this.#expression;
    if (condition === undefined) return true;
    const verdict = this.#decider(condition, boolType, "Invalid 'for' condition", "The condition");
    return verdict?.kind === "bool" && verdict.value;
  }

  /** Evaluates a condition or a key. It shapes the whole result, which therefore takes its marks. */
  #decider(expression: Expression, type: Type, summary: string, subject: string): Value | undefined {
    const given = this.#run.evaluate(expression);
    this.#marks |= given.marks;
    let value: Value | undefined;
    if (given.kind === "null")
      this.#run.fail(summary, `${subject} is null, and must be a ${type.kind}.`, expression.range);
    else value = given.kind === "unknown" ? given : this.#run.convert(given, type, summary, subject, expression.range);
    if (value === undefined || value.kind === "unknown") {
      this.#isUnknown = true;
      this.#origin = joinOrigins(this.#origin, given.origin);
    }
    return value;
  }

  #element(): Value {
    const element = this.#run.evaluate(this.#expression.value);
    this.#run.budget.reserve((this.#size += element.size));
    return element;
  }
}

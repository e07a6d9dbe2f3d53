import type { Expression, ForDirective, IfDirective, TemplateExpression, TemplatePart } from "../syntax/ast";
import { CONVERSION, hasUncertainOrder } from "../values/inexact";
import { withMarks } from "../values/marking";
import { INEXACT, NO_MARKS, type Marks } from "../values/marks";
import { joinOrigins, type Origin } from "../values/origin";
import { stablePrefix } from "../values/prefix";
import { normalise } from "../values/text";
import { stringType } from "../values/type";
import { unknownFrom } from "../values/unknown";
import { isMapping, isSequence, NOT_NULL, StringValue, UnknownValue, unknownValue, type Value } from "../values/value";
import { evaluateArm, evaluateCondition } from "./conditional";
import { evaluateCollection, loop } from "./loop";
import { FAILED, type Run } from "./run";

const INVALID_PART = "Invalid template interpolation value";

export function evaluateTemplate({ parts, unwrap }: TemplateExpression, run: Run): Value {
  const only = parts[0];
  if (unwrap && only !== undefined && only.kind !== "if-directive" && only.kind !== "for-directive")
    return run.evaluate(only);
  return render(parts, run);
}

/** Joins strings and unknowns. */
class TextBuilder {
  private readonly run: Run;
  /** The text up to the first unknown. */
  private text = "";
  private marks: Marks = NO_MARKS;
  private isKnown = true;
  private origin: Origin | undefined;

  constructor(run: Run) {
    this.run = run;
  }

  append(piece: Value): void {
    this.marks |= piece.marks & ~INEXACT;
    if (piece.kind !== "string") {
      this.isKnown = false;
      this.origin = joinOrigins(this.origin, piece.origin);
    } else if (this.isKnown) {
      this.run.budget.reserve(this.text.length + piece.value.length);
      this.text += piece.value;
    }
  }

  finish(): Value {
    this.run.budget.spendOnSize(this.text.length);
    if (this.isKnown) return new StringValue(normalise(this.text), this.marks);
    return new UnknownValue(stringType, this.origin, { notNull: true, prefix: stablePrefix(this.text) }, this.marks);
  }
}

function render(parts: readonly TemplatePart[], run: Run): Value {
  const builder = new TextBuilder(run);
  for (let at = 0; at < parts.length; at++) {
    const part = parts[at] as TemplatePart;
    if (part.kind === "string") builder.append(run.evaluate(part));
    else if (part.kind === "if-directive") builder.append(renderIf(part, run));
    else if (part.kind === "for-directive") builder.append(renderFor(part, run));
    else builder.append(interpolate(part, run));
  }
  return builder.finish();
}

function interpolate(expression: Expression, run: Run): Value {
  const value = run.evaluate(expression);
  if (value.kind === "string" || value.kind === "unknown") return value;
  if (value.kind === "null")
    return run.fail(INVALID_PART, "This value is null. Give a default, as with coalesce.", expression.range);
  return run.convert(value, stringType, INVALID_PART, "This part of the template", expression.range) ?? FAILED;
}

function renderIf({ condition, whenTrue, whenFalse }: IfDirective, run: Run): Value {
  const test = evaluateCondition(condition, run);
  const trueText = evaluateArm(run, test, true, () => render(whenTrue, run));
  const falseText = evaluateArm(run, test, false, () => render(whenFalse, run));
  if (test.kind !== "bool") return unknownFrom(stringType, [test, trueText, falseText], NOT_NULL);
  return withMarks(test.value ? trueText : falseText, test.marks | trueText.marks | falseText.marks);
}

function renderFor(directive: ForDirective, run: Run): Value {
  const collection = evaluateCollection(directive, run);
  if (!isSequence(collection) && !isMapping(collection)) return unknownFrom(stringType, [collection], NOT_NULL);
  if (hasUncertainOrder(collection))
    return withMarks(unknownValue(stringType, CONVERSION, NOT_NULL), collection.deepMarks);
  const builder = new TextBuilder(run);
  loop(directive, collection, run, () => {
    builder.append(render(directive.body, run));
  });
  return withMarks(builder.finish(), collection.marks);
}

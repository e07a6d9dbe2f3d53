import { INEXACT, NO_MARKS, type Marks } from "./marks";
import { mapParts } from "./parts";
import { BoolValue, NullValue, NumberValue, StringValue, UnknownValue, type Value } from "./value";

const ALL_MARKS: Marks = ~NO_MARKS;

/** Adds to the marks that the value has. Those of an inexact form are left out, since they describe one value only. */
export function withMarks(value: Value, marks: Marks): Value {
  return marks === NO_MARKS ? value : remarked(value, value.marks | (marks & ~INEXACT));
}

/** As `withMarks`, with the marks of an inexact form too. */
export function withForm(value: Value, marks: Marks): Value {
  return remarked(value, value.marks | marks);
}

/** Leaves the marks of its parts. */
export function withoutMarks(value: Value, marks: Marks = ALL_MARKS): Value {
  return remarked(value, value.marks & ~marks);
}

// A marked collection is often passed to a function once for each step of a loop.
const unmarked = new WeakMap<Value, Value>();

export function unmarkDeep(value: Value, marks: Marks = ALL_MARKS): Value {
  if ((value.deepMarks & marks) === NO_MARKS) return value;
  if (value.depth === 0) return withoutMarks(value, marks);
  let result = marks === ALL_MARKS ? unmarked.get(value) : undefined;
  if (result === undefined) {
    result = mapParts(withoutMarks(value, marks), (part) => unmarkDeep(part, marks));
    if (marks === ALL_MARKS) unmarked.set(value, result);
  }
  return result;
}

function remarked(value: Value, marks: Marks): Value {
  if (marks === value.marks) return value;
  switch (value.kind) {
    case "string":
      return new StringValue(value.value, marks);
    case "number":
      return new NumberValue(value.value, marks, value.precision);
    case "bool":
      return new BoolValue(value.value, marks);
    case "null":
      return new NullValue(value.type, marks);
    case "unknown":
      return new UnknownValue(value.type, value.origin, value.refinements, marks);
    default:
      return value.remarked(marks);
  }
}

import { ValueError } from "../diagnostics/failure";
import { dynamicType, listType, stringType } from "../values/type";
import { isSequence, listValue, stringValue, type Value } from "../values/value";
import { blaming, typeKind, unknownResult } from "./arguments";
import { defineFunction, parameter, type CallContext, type HclFunction } from "./define";
import { parseFormat } from "./format-string";
import { formatVerb } from "./format-verb";
import { countGraphemes, sliceGraphemes } from "./graphemes";
import { hasKnownLength } from "./length";

const NEVER_COMBINES = /[-_:;/\\,.(){}[\]|?!~ \t@#$^&*+"']$/;

function render(source: string, values: readonly Value[], context: CallContext): string {
  const { pieces, valueCount } = parseFormat(source);
  let result = "";
  for (const piece of pieces) {
    if (typeof piece === "string") {
      result += piece;
      continue;
    }
    const value = values[piece.position - 1];
    if (value === undefined) {
      throw new ValueError(`the format string needs more values than the ${values.length} given`);
    }
    result += formatVerb(piece, value, context);
    context.reserve(result.length);
  }
  if (valueCount < values.length) throw new ValueError("the format string has no verb for this value", valueCount + 1);
  return result;
}

/** The text before the first verb, less a last character that could combine with what the verb prints. */
function knownStart(source: string): string {
  const start = source.slice(0, Math.max(0, source.indexOf("%")));
  return NEVER_COMBINES.test(start) ? start : sliceGraphemes(start, 0, countGraphemes(start) - 1);
}

/** An unknown that may turn out to be a list counts too. */
function isPendingSequence(value: Value): boolean {
  if (isSequence(value)) return !hasKnownLength(value);
  return value.kind === "unknown" && ["dynamic", "list", "set", "tuple"].includes(typeKind(value));
}

function rowCount(values: readonly Value[]): number {
  let count: number | undefined;
  values.forEach((value, index) => {
    if (!isSequence(value) || !hasKnownLength(value)) return;
    count ??= value.items.length;
    if (value.items.length !== count) {
      throw new ValueError(`its length is ${value.items.length}, but that of an earlier list is ${count}`, index + 1);
    }
  });
  return count ?? 1;
}

const parameters = [parameter("format", stringType)] as const;
const variadic = parameter("values", dynamicType, { null: true, unknown: "anywhere" });

const format = defineFunction({
  description: "Fills the verbs of a format string, such as %s and %03d, with values.",
  parameters,
  variadic,
  returns: stringType,
  run: (source, values, context) => {
    if (values.every((value) => value.whollyKnown)) return render(source, values, context);
    return unknownResult(stringType, values, { notNull: true, prefix: knownStart(source) });
  },
});

const formatlist = defineFunction({
  description: "Formats a string for each position in some lists. A value that is not a list is used every time.",
  parameters,
  variadic,
  returns: listType(stringType),
  run: (source, values, context) => {
    const count = rowCount(values);
    if (values.some(isPendingSequence)) return unknownResult(listType(stringType), values);
    context.spend(count * values.length);
    let size = 0;
    const items = Array.from({ length: count }, (_, index) => {
      const row = values.map((value) => (isSequence(value) ? (value.items[index] ?? value) : value));
      if (!row.every((value) => value.whollyKnown)) return unknownResult(stringType, row);
      const item = stringValue(blaming(undefined, () => render(source, row, context)));
      size += item.size;
      context.reserve(size);
      return item;
    });
    return listValue(stringType, items);
  },
});

export const formatFunctions: Readonly<Record<string, HclFunction>> = { format, formatlist };

import { withMarks, withoutMarks } from "../values/marking";
import { AS_STORED, AS_WRITTEN, EPHEMERAL, LIKELY_SECRET, SENSITIVE } from "../values/marks";
import { mapEntries, mapParts } from "../values/parts";
import { boolType, dynamicType } from "../values/type";
import { boolValue, nullValue, unknownValue, type UnknownValue, type Value } from "../values/value";
import { argumentType, unknownResult } from "./arguments";
import { defineFunction, parameter, type HclFunction } from "./define";

const parameters = [parameter("value", dynamicType, { null: true, unknown: "anywhere", marks: true })] as const;

function markFunction(description: string, run: (value: Value) => Value): HclFunction {
  return defineFunction({
    description,
    parameters,
    returns: (args) => argumentType(args, 0),
    mayReturnNull: true,
    run,
  });
}

function nullifyEphemeral(value: Value): Value {
  if ((value.deepMarks & EPHEMERAL) === 0) return value;
  if (value.kind === "unknown") return withoutEphemeralParts(value);
  if ((value.marks & EPHEMERAL) !== 0) return withMarks(nullValue(value.type), value.marks & ~EPHEMERAL);
  return mapParts(value, nullifyEphemeral);
}

function withoutEphemeralParts({ type, origin, refinements, marks }: UnknownValue): Value {
  const isEphemeral = (marks & EPHEMERAL) !== 0;
  if (isEphemeral || refinements.attributes === undefined)
    return withMarks(unknownValue(type, origin), marks & ~EPHEMERAL);
  const attributes = mapEntries(refinements.attributes, nullifyEphemeral);
  return withMarks(unknownValue(type, origin, { ...refinements, attributes }), marks);
}

const issensitive = defineFunction({
  description: "Tells whether a value itself is sensitive, whatever its parts are.",
  parameters,
  returns: boolType,
  run: (value) => {
    const isSensitive = (value.marks & SENSITIVE) !== 0;
    const answer = value.kind === "unknown" ? unknownResult(boolType, [value]) : boolValue(isSensitive);
    // A provider may call a written argument sensitive, so the answer is only as good as the argument.
    return withMarks(answer, value.marks & (AS_WRITTEN | AS_STORED));
  },
});

export const sensitivityFunctions: Readonly<Record<string, HclFunction>> = {
  ephemeralasnull: markFunction("Puts a null in place of each ephemeral part of a value.", nullifyEphemeral),
  issensitive,
  nonsensitive: markFunction("Lets a sensitive value be shown.", (value) =>
    withoutMarks(value, SENSITIVE | LIKELY_SECRET),
  ),
  sensitive: markFunction("Keeps a value from being shown.", (value) => withMarks(value, SENSITIVE)),
};

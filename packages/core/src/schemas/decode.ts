import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import type { Evaluation } from "@tfwalk/hcl/eval/scope";
import { limitExceeded } from "@tfwalk/hcl/limits";
import type { Attribute, Block, Body, Expression } from "@tfwalk/hcl/syntax/ast";
import { borrowExpression } from "@tfwalk/hcl/syntax/skimmed";
import { convert } from "@tfwalk/hcl/values/convert";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { NO_MARKS, DECLARED_SECRET, type Marks } from "@tfwalk/hcl/values/marks";
import type { Origin } from "@tfwalk/hcl/values/origin";
import { dynamicType, stringType, type Type } from "@tfwalk/hcl/values/type";
import { withoutOptional } from "@tfwalk/hcl/values/type-measure";
import { describeType } from "@tfwalk/hcl/values/type-text";
import { marksWhileWaiting } from "@tfwalk/hcl/values/unknown";
import {
  isMapping,
  isSequence,
  nullValue,
  numberValue,
  objectValue,
  stringValue,
  unknownValue,
  type MappingValue,
  type Value,
} from "@tfwalk/hcl/values/value";
import { checkAbsentBlocks, checkBlockCount, type GeneratedBlock } from "./block-checks";
import { contentOf, type BlockGroup } from "./content";
import type { DynamicBlock } from "./dynamic-block";
import { checkEphemeral } from "./ephemeral";
import { blockValue, emptyValue, typeOfBlocks, valueOfBlocks } from "./implied-type";
import { isLone } from "./parts";
import type { AttributeSchema, BlockSchema } from "./schema";

/** The iterators of the `dynamic` blocks around an expression. */
export type Iterators = ReadonlyMap<string, Value> | undefined;

export interface DecodeOptions {
  readonly evaluate: (expression: Expression, iterators: Iterators) => Evaluation;
  /** The `steps` limit, which keeps nested `dynamic` blocks within memory. */
  readonly steps: number;
  /** True for a provider, a provisioner and an ephemeral resource. Elsewhere only a write-only attribute takes one. */
  readonly allowsEphemeral?: boolean | undefined;
}

export interface DecodedBody {
  /** It has every name of the schema, and the marks of what is written. After an error it must not be used. */
  readonly value: MappingValue;
  readonly diagnostics: readonly Diagnostic[];
}

/** Evaluates a body, and gives the object that its provider expects. */
export function decodeBody(body: Body, schema: BlockSchema, options: DecodeOptions): DecodedBody {
  const decoder = new BodyDecoder(options);
  const value = decoder.body(body, schema, OUTSIDE);
  return { value, diagnostics: decoder.diagnostics === undefined ? [] : [...decoder.diagnostics] };
}

/** What a generated block costs against the `steps` limit. */
const STEPS_PER_BLOCK = 100;

/** What a body takes from the `dynamic` blocks around it. */
interface Surroundings {
  readonly iterators: Iterators;
  /** Those of the collection that this very block comes from, which each of its arguments takes. */
  readonly marks: Marks;
  /** Stands for each argument where a collection is unknown. OpenTofu checks the names there, and evaluates no argument. */
  readonly pending: Value | undefined;
}

const OUTSIDE: Surroundings = { iterators: undefined, marks: NO_MARKS, pending: undefined };

class BodyDecoder {
  /** A set, since each block that a `dynamic` block generates repeats those of its content. */
  diagnostics: Set<Diagnostic> | undefined;
  readonly #options: DecodeOptions;
  #errorCount = 0;
  #steps = 0;
  /** The origin of the last label that only OpenTofu could have known. */
  #unknownLabel: Origin | undefined;

  constructor(options: DecodeOptions) {
    this.#options = options;
  }

  body(body: Body, schema: BlockSchema, around: Surroundings): MappingValue {
    const { attributes, groups, diagnostics } = contentOf(body, schema);
    this.#report(diagnostics);
    const entries = new Map<string, Value>();
    emptyValue(schema).entries.forEach((empty, name) => entries.set(name, empty));
    attributes.forEach((one, name) => entries.set(name, this.#attribute(one.syntax, one.schema, around)));
    if (groups.size > 0) groups.forEach((group, name) => entries.set(name, this.#group(name, group, body, around)));
    this.#report(checkAbsentBlocks(body, schema));
    return blockValue(schema, entries);
  }

  #attribute(syntax: Attribute, schema: AttributeSchema, { iterators, marks, pending }: Surroundings): Value {
    const written = pending ?? this.#evaluate(borrowExpression(syntax), iterators);
    const value = written && this.#convert(withMarks(written, marks), schema.type, syntax);
    if (value === undefined) return unknownValue(withoutOptional(schema.type), undefined);
    if (this.#options.allowsEphemeral !== true) this.#report(checkEphemeral(value, schema, syntax));
    return value;
  }

  #convert(value: Value, type: Type, argument: Attribute): Value | undefined {
    try {
      return convert(value, type);
    } catch (thrown) {
      if (!(thrown instanceof ValueError)) throw thrown;
      const { name, expression } = argument;
      const detail = `${name} has the wrong type: ${thrown.message.replace(/\.?$/, ".")}`;
      this.#report([error("Incorrect attribute value type", detail, expression.range)]);
      return undefined;
    }
  }

  #group(name: string, { nested, blocks, isAttribute }: BlockGroup, owner: Body, around: Surroundings): Value {
    const collections = blocks.map(({ dynamic }) => dynamic && this.#collection(dynamic, around.iterators));
    const generated: GeneratedBlock[] = [];
    for (const [index, { syntax, dynamic }] of blocks.entries()) {
      const collection = collections[index];
      let { pending } = around;
      if (dynamic === undefined) {
        const value = this.body(syntax.body, nested.schema, { ...around, marks: NO_MARKS });
        generated.push({ syntax, label: syntax.labels[0], value });
      } else if (collection !== undefined) {
        if (collection.kind === "unknown") pending = unknownValue(dynamicType, collection.origin);
        const inner = { iterators: around.iterators, marks: collection.marks, pending };
        this.#generate(syntax, dynamic, nested.schema, collection, inner, generated);
      }
      // OpenTofu takes a lone block, or an attribute written as blocks, for one object with unknown arguments.
      const origin =
        pending?.origin ??
        (collection?.kind === "set" && collection.origin?.offline === true ? collection.origin : undefined);
      if (origin?.offline === true || (pending !== undefined && !isAttribute && !isLone(nested))) {
        return withMarks(
          unknownValue(typeOfBlocks(nested), origin),
          collection ? marksWhileWaiting(collection, origin) : NO_MARKS,
        );
      }
    }
    if (nested.nesting === "map" && generated.some(({ label }) => label === undefined)) {
      return unknownValue(typeOfBlocks(nested), this.#unknownLabel);
    }
    if (isAttribute && generated.length === 0) return nullValue(typeOfBlocks(nested));
    this.#report(checkBlockCount(name, nested, generated, owner));
    return valueOfBlocks(nested, new Map(generated.map(({ label, value }, index) => [label ?? String(index), value])));
  }

  #collection({ forEach }: DynamicBlock, iterators: Iterators): Value | undefined {
    const collection = this.#evaluate(forEach, iterators);
    if (collection === undefined) return undefined;
    if (collection.kind !== "null" && !["string", "number", "bool"].includes(collection.type.kind)) return collection;
    const given = collection.kind === "null" ? "null" : describeType(collection.type);
    const detail = `A dynamic block repeats over a list, set or map, not ${given}.`;
    this.#report([error("Invalid dynamic for_each value", detail, forEach.range)]);
    return undefined;
  }

  #generate(
    syntax: Block,
    dynamic: DynamicBlock,
    schema: BlockSchema,
    collection: Value,
    around: Surroundings,
    generated: GeneratedBlock[],
  ): void {
    const { steps } = this.#options;
    const items = iteratorsOver(collection);
    if ((this.#steps += items.length * STEPS_PER_BLOCK) > steps) {
      this.#report([limitExceeded("steps", steps, "Generating these blocks").at(dynamic.forEach.range)]);
      return;
    }
    const earlierErrors = this.#errorCount;
    for (const item of items) {
      const iterators = new Map(around.iterators).set(dynamic.iterator, withMarks(item, collection.marks));
      const label = dynamic.label && this.#label(dynamic.label, iterators);
      const value = this.body(dynamic.content, schema, { ...around, iterators });
      generated.push({ syntax: { ...syntax, body: dynamic.content }, label, value });
      if (this.#errorCount > earlierErrors) return;
    }
  }

  #label(expression: Expression, iterators: Iterators): string | undefined {
    const value = this.#evaluate(expression, iterators);
    if (value === undefined) return undefined;
    if (value.origin?.offline === true) {
      this.#unknownLabel = value.origin;
      return undefined;
    }
    const label = value.kind === "number" || value.kind === "bool" ? convert(value, stringType) : value;
    if (label.kind === "string" && (label.marks & DECLARED_SECRET) === 0) return label.value;
    const detail = "A label must be a string that is known while planning, and is not sensitive.";
    this.#report([error("Invalid dynamic block label", detail, expression.range)]);
    return undefined;
  }

  /** Undefined after an error. */
  #evaluate(expression: Expression, iterators: Iterators): Value | undefined {
    const { value, diagnostics } = this.#options.evaluate(expression, iterators);
    this.#report(diagnostics);
    return hasErrors(diagnostics) ? undefined : value;
  }

  #report(diagnostics: readonly Diagnostic[]): void {
    if (diagnostics.length === 0) return;
    for (const diagnostic of diagnostics) {
      (this.diagnostics ??= new Set()).add(diagnostic);
      if (diagnostic.severity === "error") this.#errorCount++;
    }
  }
}

function iteratorsOver(collection: Value): Value[] {
  const pair = (key: Value, value: Value): Value =>
    objectValue(new Map<string, Value>().set("key", key).set("value", value));
  if (collection.kind === "unknown") {
    const unknown = unknownValue(dynamicType, collection.origin);
    return [pair(unknown, unknown)];
  }
  if (isMapping(collection)) return Array.from(collection.entries, ([key, value]) => pair(stringValue(key), value));
  const items = isSequence(collection) ? collection.items : [];
  return items.map((item, index) => pair(collection.kind === "set" ? item : numberValue(index), item));
}

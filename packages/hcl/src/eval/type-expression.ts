import { error, type Diagnostic } from "../diagnostics/diagnostic";
import { Refusal, ValueError } from "../diagnostics/failure";
import type { Range } from "../diagnostics/range";
import { didYouMean } from "../diagnostics/suggest";
import type { CallExpression, Expression, ObjectItem } from "../syntax/ast";
import { keywordOf } from "../syntax/static";
import type { TypeConstraint } from "../values/constraint";
import { convert } from "../values/convert";
import { applyDefaults, type Defaults } from "../values/defaults";
import { mapEntries } from "../values/parts";
import { normalise } from "../values/text";
import { boolType, dynamicType, numberType, objectType, stringType, tupleType, type Type } from "../values/type";
import type { Value } from "../values/value";
import { evaluate } from "./expression";
import type { Scope } from "./scope";

export interface TypeScope extends Scope {
  /** The type that a namespaced call, such as `symbols::lib::name()`, stands for. Undefined for another namespace. */
  findType?(call: CallExpression): TypeConstraint | Diagnostic | undefined;
}

/** Reads a type as a variable declares it. `scope` serves the defaults. A part that is in error becomes `any`. */
export function decodeConstraint(
  expression: Expression,
  scope: TypeScope,
): { constraint: TypeConstraint; diagnostics: readonly Diagnostic[] } {
  const keyword = keywordOf(expression);
  // These two are older than element types, and still pass as the whole of a constraint.
  if (keyword === "list" || keyword === "map") {
    return { constraint: { type: { kind: keyword, element: dynamicType } }, diagnostics: [] };
  }
  const decoder = new ConstraintDecoder(scope);
  return { constraint: decoder.decode(expression), diagnostics: decoder.diagnostics };
}

const KEYWORDS = new Map<string, Type>([
  ["string", stringType],
  ["number", numberType],
  ["bool", boolType],
  ["any", dynamicType],
]);

const EXAMPLES = new Map([
  ["list", "list(string)"],
  ["set", "set(string)"],
  ["map", "map(string)"],
  ["tuple", "tuple([string, number])"],
  ["object", "object({ name = string })"],
]);

interface AttributeConstraint extends TypeConstraint {
  readonly optional?: true;
  readonly fallback?: Value | undefined;
}

class ConstraintDecoder {
  readonly diagnostics: Diagnostic[] = [];
  readonly #scope: TypeScope;

  constructor(scope: TypeScope) {
    this.#scope = scope;
  }

  decode(expression: Expression): TypeConstraint {
    if (expression.kind === "call") return this.#decodeCall(expression);
    const keyword = keywordOf(expression) ?? "";
    const type = KEYWORDS.get(keyword);
    return type === undefined ? this.#misused(keyword, expression.range) : { type };
  }

  #decodeCall(call: CallExpression): TypeConstraint {
    const { name, args, range } = call;
    const [argument] = args;
    if (name.includes("::")) return this.#decodeNamedType(call);
    if (argument === undefined || args.length > 1) return this.#misused(name, range);
    if (name === "list" || name === "set" || name === "map") {
      const { type, defaults } = this.decode(argument);
      return { type: { kind: name, element: type }, defaults: defaults && { each: defaults } };
    }
    if (name === "tuple" && argument.kind === "tuple") return this.#decodeTuple(argument.items);
    if (name === "object" && argument.kind === "object") return this.#decodeObject(argument.items);
    return this.#misused(name, EXAMPLES.has(name) ? argument.range : range);
  }

  #decodeNamedType(call: CallExpression): TypeConstraint {
    const found = this.#scope.findType?.(call);
    if (found === undefined) return this.#invalid(`${call.name} does not name a type.`, call.range);
    if (call.args.length > 0) return this.#invalid(`Write ${call.name}() with no arguments.`, call.range);
    if (!("severity" in found)) return found;
    this.diagnostics.push(found);
    return { type: dynamicType };
  }

  #decodeTuple(items: readonly Expression[]): TypeConstraint {
    const elements = items.map((item) => this.decode(item));
    const hasDefaults = elements.some(({ defaults }) => defaults !== undefined);
    const parts = new Map(elements.map(({ defaults }, index) => [index, defaults]));
    return { type: tupleType(elements.map(({ type }) => type)), defaults: hasDefaults ? { parts } : undefined };
  }

  #decodeObject(items: readonly ObjectItem[]): TypeConstraint {
    const attributes = new Map<string, AttributeConstraint>();
    for (const { key, value } of items) {
      const name = key.kind === "string" && !/^["<]/.test(key.range.text) ? normalise(key.value) : undefined;
      if (name === undefined) this.#invalid("Write the name of an attribute bare, with no quotes.", key.range);
      else if (attributes.has(name)) this.#invalid(`This object type has ${name} twice. Remove one.`, key.range);
      else attributes.set(name, this.#decodeAttribute(value));
    }
    const optional = new Set<string>();
    const values = new Map<string, Value>();
    const parts = new Map<string, Defaults>();
    for (const [name, attribute] of attributes) {
      if (attribute.optional) optional.add(name);
      if (attribute.fallback !== undefined) values.set(name, attribute.fallback);
      if (attribute.defaults !== undefined) parts.set(name, attribute.defaults);
    }
    const type = objectType(
      mapEntries(attributes, (attribute) => attribute.type),
      optional,
    );
    return { type, defaults: values.size + parts.size > 0 ? { values, parts } : undefined };
  }

  #decodeAttribute(expression: Expression): AttributeConstraint {
    if (expression.kind !== "call" || expression.name !== "optional") return this.decode(expression);
    const [typeExpression, defaultExpression] = expression.args;
    if (typeExpression === undefined || expression.args.length > 2) {
      return this.#invalid("Write optional(TYPE) or optional(TYPE, DEFAULT).", expression.range);
    }
    const constraint = this.decode(typeExpression);
    return {
      ...constraint,
      optional: true,
      fallback: defaultExpression && this.#decodeDefault(defaultExpression, constraint),
    };
  }

  #decodeDefault(expression: Expression, { type, defaults }: TypeConstraint): Value | undefined {
    const { value, diagnostics } = evaluate(expression, this.#scope);
    for (const diagnostic of diagnostics) this.diagnostics.push(diagnostic);
    if (diagnostics.length > 0) return undefined;
    try {
      return applyDefaults(convert(value, type), defaults);
    } catch (failure) {
      if (failure instanceof Refusal) this.diagnostics.push(failure.at(expression.range));
      else if (failure instanceof ValueError) {
        const detail = `This default does not fit the attribute's type: ${failure.message}.`;
        this.diagnostics.push(error("Invalid default value for optional attribute", detail, expression.range));
      } else throw failure;
      return undefined;
    }
  }

  #misused(name: string, range: Range): TypeConstraint {
    const example = EXAMPLES.get(name);
    if (example !== undefined) return this.#invalid(`Write ${name} with one argument, as in ${example}.`, range);
    if (KEYWORDS.has(name)) return this.#invalid(`Write ${name} alone, with no parentheses.`, range);
    if (name === "optional") return this.#invalid("Only an attribute of an object type can be optional.", range);
    const hint = name === "" ? "" : didYouMean(name, [...KEYWORDS.keys(), ...EXAMPLES.keys()]);
    return this.#invalid(
      `A type is string, number, bool or any, or is built with list, set, map, tuple or object.${hint}`,
      range,
    );
  }

  #invalid(detail: string, range: Range): TypeConstraint {
    this.diagnostics.push(error("Invalid type specification", detail, range));
    return { type: dynamicType };
  }
}

import { environmentOf } from "@tfwalk/core/config/context";
import { onlyAttributes } from "@tfwalk/core/decoding/content";
import type { Decoder } from "@tfwalk/core/decoding/decoder";
import { stepName } from "@tfwalk/core/decoding/names";
import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import type { Environment } from "@tfwalk/hcl/environment";
import { basicScope } from "@tfwalk/hcl/eval/basic-scope";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import type { Resolution, Scope } from "@tfwalk/hcl/eval/scope";
import type { FileSystem } from "@tfwalk/hcl/file-system";
import type { Attribute, Block, Expression, Traversal } from "@tfwalk/hcl/syntax/ast";
import { convert } from "@tfwalk/hcl/values/convert";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { NO_MARKS } from "@tfwalk/hcl/values/marks";
import { mapEntries } from "@tfwalk/hcl/values/parts";
import { dynamicType, listType, stringType, type Type } from "@tfwalk/hcl/values/type";
import { isMapping, isSequence, stringValue, type Value } from "@tfwalk/hcl/values/value";
import type { Checkout } from "../checkout/checkout";
import { NO_NAMES, objectOf, type Names } from "../evaluation/bindings";
import { Locals } from "../evaluation/locals";
import { entriesOf, itemsOf, textOf } from "../evaluation/values";
import { attempt } from "../files/paths";

/** Evaluates the expressions of tfwalk.hcl, which have `local`, `each` and the built-in functions. */
export class DeclarationScope {
  /** The files and folders that were read or looked for. */
  readonly read = new Set<string>();
  readonly #decoder: Decoder;
  readonly #environment: Environment;
  readonly #definitions = new Map<string, Attribute>();
  readonly #locals: Locals<Value>;

  constructor({ files, env, limits }: Checkout, directory: string, locals: readonly Block[], decoder: Decoder) {
    this.#decoder = decoder;
    const noting =
      <Answer>(ask: (path: string) => Answer) =>
      (path: string): Answer => {
        this.read.add(path);
        return ask(path);
      };
    const noted: FileSystem = {
      status: (path) => files.status(path),
      realPath: (path) => files.realPath(path),
      read: noting((path) => files.read(path)),
      readChunks: noting((path) => files.readChunks(path)),
      list: (path) => files.list(path),
    };
    this.#environment = environmentOf({ files: noted, directory, env, limits }, () => undefined);
    for (const local of locals.flatMap(({ body }) => onlyAttributes(body, decoder))) {
      const first = this.#definitions.get(local.name);
      if (first !== undefined)
        decoder.duplicate("Duplicate local value definition", `local.${local.name}`, first.range, local.range);
      this.#definitions.set(local.name, local);
    }
    this.#locals = new Locals(
      (name) => this.#definitions.get(name)?.expression,
      (expression) => this.#evaluate(expression, NO_NAMES),
    );
  }

  text(attribute: Attribute | undefined, names: Names): string | undefined {
    return textOf(this.#typed(attribute, names, stringType, "a string"));
  }

  texts(attribute: Attribute | undefined, names: Names): string[] {
    return itemsOf(this.#typed(attribute, names, listType(stringType), "a list of strings")).flatMap(
      (item) => textOf(item) ?? [],
    );
  }

  entries(attribute: Attribute | undefined, names: Names): ReadonlyMap<string, Value> {
    const value = this.#typed(attribute, names, dynamicType, "an object");
    if (attribute !== undefined && value !== undefined && value.kind !== "null" && !isMapping(value))
      this.#reject(attribute, "an object");
    return mapEntries(entriesOf(value), (entry) => withMarks(entry, value?.marks ?? NO_MARKS));
  }

  /** The key and the `each` of every instance of a block. A list of strings counts as a set. */
  instances(forEach: Attribute | undefined): (readonly [key: string | undefined, names: Names])[] {
    if (forEach === undefined) return [[undefined, NO_NAMES]];
    const wanted = "a map, or a set or list of strings";
    const value = this.#typed(forEach, NO_NAMES, dynamicType, wanted);
    if (value === undefined) return [];
    const items = itemsOf(value);
    if (!isMapping(value) && !(isSequence(value) && items.every(({ kind }) => kind === "string"))) {
      this.#reject(forEach, wanted);
      return [];
    }
    const entries = isMapping(value) ? value.entries : new Map(items.map((item) => [textOf(item) ?? "", item]));
    return Array.from(entries, ([key, element]) => [
      key,
      new Map([["each", objectOf({ key: stringValue(key), value: element })]]),
    ]);
  }

  #typed(attribute: Attribute | undefined, names: Names, type: Type, wanted: string): Value | undefined {
    if (attribute === undefined) return undefined;
    const value = this.#evaluate(attribute.expression, names);
    const typed = value.whollyKnown ? attempt(() => convert(value, type)) : undefined;
    // An evaluation that failed has reported why.
    if (typed === undefined && (value.whollyKnown || !hasErrors(this.#decoder.diagnostics))) {
      this.#reject(attribute, value.whollyKnown ? wanted : "the same in every run");
    }
    return typed;
  }

  #reject({ name, expression }: Attribute, wanted: string): void {
    this.#decoder.error("Unsuitable value", `${name} must be ${wanted}.`, expression.range);
  }

  #evaluate(expression: Expression, names: Names): Value {
    const plain = basicScope(this.#environment, names);
    const resolve: Scope["resolve"] = (use) => (use.name === "local" ? this.#local(use) : plain.resolve(use));
    const { value, diagnostics } = evaluate(expression, { ...plain, resolve });
    this.#decoder.report(diagnostics);
    return value;
  }

  #local(use: Traversal): Resolution | Diagnostic {
    const name = stepName(use, 0) ?? "";
    const value = this.#locals.get(name);
    if (typeof value === "object") return { value, consumed: 1 };
    if (value === "waiting")
      return error("Circular reference", `local.${name} depends on itself. Break the loop.`, use.range);
    const advice = didYouMean(name, this.#definitions.keys(), "local.") || " Add it to a locals block.";
    return error("Reference to undeclared local value", `This file has no local.${name}.${advice}`, use.range);
  }
}

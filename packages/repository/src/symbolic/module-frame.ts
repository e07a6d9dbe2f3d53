import { formatKey, type InstanceAddress, type InstanceKey, type ModuleStep } from "@tfwalk/core/addresses/instance";
import { formatProviderReference } from "@tfwalk/core/addresses/provider";
import { formatResource } from "@tfwalk/core/addresses/resource";
import { subjectOf } from "@tfwalk/core/addresses/subject";
import type { Config, ModuleCall, ModuleTree, ProviderReference, Resource, Variable } from "@tfwalk/core/config/model";
import { isSecret } from "@tfwalk/core/config/secrets";
import { surroundings } from "@tfwalk/core/config/static-names";
import { finalValue } from "@tfwalk/core/config/variable-value";
import { stepName, traversalsIn } from "@tfwalk/core/decoding/names";
import { assemble } from "@tfwalk/core/evaluation/expansion";
import type { ModuleInstance } from "@tfwalk/core/evaluation/module-instance";
import { appendTo } from "@tfwalk/core/lists";
import { changeParts } from "@tfwalk/core/schemas/parts";
import { partOf as partAt } from "@tfwalk/core/state/paths";
import type { MarkVariable } from "@tfwalk/core/walk/variables";
import { hasErrors } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Resolution, Scope } from "@tfwalk/hcl/eval/scope";
import type { Block, Body, Expression, Traversal } from "@tfwalk/hcl/syntax/ast";
import { defaultsKey } from "@tfwalk/hcl/values/defaults";
import { CONVERSION } from "@tfwalk/hcl/values/inexact";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { NO_MARKS, SECRET, SENSITIVE } from "@tfwalk/hcl/values/marks";
import {
  boolValue,
  isMapping,
  nullValue,
  numberValue,
  objectValue,
  openObject,
  stringValue,
  tupleValue,
  type MappingValue,
  type Value,
} from "@tfwalk/hcl/values/value";
import { NO_NAMES, objectOf, type Names } from "../evaluation/bindings";
import { converted } from "../evaluation/frame";
import { unlimited } from "../evaluation/unknowns";
import { entriesOf, itemsOf } from "../evaluation/values";
import { attempt } from "../files/paths";
import { SymbolicEvaluator } from "./evaluator";
import { ANY_KEY, formatWithAnyKey, repetitionsOf, type Repeated, type Repetitions } from "./instances";
import { asPartsOf, computed, describeValue, keyOf, readingsOf, termOf } from "./terms";

/** What all the module instances of one revision share. */
export interface Revised {
  readonly config: Config;
  /** The scope that calls of provider functions are made in. */
  scopeOf(tree: ModuleTree, instance: ModuleInstance | undefined): Pick<Scope, "environment" | "findFunction">;
  /** Where an instance ends up once the later revision's moves are made. */
  moved(address: InstanceAddress): InstanceAddress;
  /** What else tells two unknown values of a root variable apart. */
  fingerprintOf(variable: string): string;
  /** The one that the walk was given. */
  readonly markVariable: MarkVariable | undefined;
}

/** One instance of a module. It takes known values from the walk, and evaluates the others again to give them terms. */
export class ModuleFrame {
  readonly tree: ModuleTree;
  readonly steps: readonly ModuleStep[];
  /** Undefined where the walk has no such instance, as inside a module whose instances cannot be listed. */
  readonly walked: ModuleInstance | undefined;
  readonly caller: { readonly frame: ModuleFrame; readonly names: Names } | undefined;
  readonly #revised: Revised;
  readonly #values = new Map<string, Value | undefined>();
  /** False for an expression that differs from instance to instance. */
  readonly #shared = new Map<Expression, Value | false>();
  readonly #repetitions = new Map<Resource | ModuleCall, Repetitions>();
  readonly #children = new Map<string, readonly ModuleFrame[]>();

  constructor(
    revised: Revised,
    tree: ModuleTree,
    walked: ModuleInstance | undefined,
    caller?: ModuleFrame["caller"],
    key?: InstanceKey,
  ) {
    this.#revised = revised;
    this.tree = tree;
    this.walked = walked;
    this.caller = caller;
    this.steps = caller === undefined ? [] : [...caller.frame.steps, { name: tree.caller?.call.name ?? "", key }];
  }

  evaluate(expression: Expression, names: Names = NO_NAMES): Value {
    if (names.size === 0) return this.#evaluator().evaluateSafely(expression, names);
    // What does not depend on `each` or `count` is the same for every instance of its block.
    const shared = this.#shared.get(expression);
    if (shared) return shared;
    const value = this.#evaluator().evaluateSafely(expression, names);
    if (shared === undefined)
      this.#shared.set(expression, !traversalsIn(expression).some(({ name }) => names.has(name)) && value);
    return value;
  }

  /** An object of a body's arguments, and of a tuple for each type of nested block. `known` saves evaluating again. */
  body({ attributes, blocks }: Body, names: Names, known?: Value): MappingValue {
    const entries = new Map<string, Value>();
    for (const { name, expression } of attributes) {
      const value = entriesOf(known).get(name);
      entries.set(name, value?.whollyKnown === true ? value : this.evaluate(expression, names));
    }
    const groups = new Map<string, Value[]>();
    for (const block of blocks) {
      const type = block.type === "dynamic" ? (block.labels[0] ?? "") : block.type;
      for (const body of block.type === "dynamic"
        ? this.#generated(block, type, names)
        : [this.body(block.body, names)])
        appendTo(groups, type, body);
    }
    for (const [type, bodies] of groups) entries.set(type, tupleValue(bodies));
    return objectValue(entries);
  }

  repetitionsOf(block: Resource | ModuleCall): Repetitions {
    let found = this.#repetitions.get(block);
    if (found === undefined) {
      const decided = "address" in block ? this.walked?.resources.get(block) : this.walked?.calls.get(block.name);
      const depth = this.steps.filter(({ key }) => key === ANY_KEY).length;
      found = repetitionsOf(block.repetition, decided?.expansion, (expression) => this.evaluate(expression), depth);
      this.#repetitions.set(block, found);
    }
    return found;
  }

  childrenOf(call: ModuleCall): readonly ModuleFrame[] {
    const tree = this.tree.children.get(call.name);
    const walked = this.walked?.calls.get(call.name)?.instances;
    const children =
      this.#children.get(call.name) ??
      (tree
        ? this.repetitionsOf(call).instances.map(
            ({ key, names }) => new ModuleFrame(this.#revised, tree, walked?.get(key), { frame: this, names }, key),
          )
        : []);
    this.#children.set(call.name, children);
    return children;
  }

  /** Its files are not available, or a mock stands for it. */
  get isOpaque(): boolean {
    const call = this.caller?.frame.walked?.calls.get(this.tree.caller?.call.name ?? "");
    return this.tree.opaque !== undefined || (this.walked !== undefined && call?.isTransparent(this.walked) === false);
  }

  /** What its call gives it, with the call's source and version. */
  callArguments(): MappingValue {
    const [call, caller] = [this.tree.caller?.call, this.caller];
    if (call === undefined || caller === undefined) return objectValue(new Map());
    const written = [
      ["source", call.source],
      ["version", call.version],
      ...Array.from(call.arguments.values(), ({ name, expression }) => [name, expression] as const),
    ] as const;
    return objectValue(
      new Map(
        written.flatMap(([name, expression]) =>
          expression ? [[name, caller.frame.evaluate(expression, caller.names)] as const] : [],
        ),
      ),
    );
  }

  argumentsOf(resource: Resource, { key, names }: Repeated): MappingValue {
    const value = this.#once(`arguments ${formatResource(resource.address)}${formatKey(key)}`, () =>
      this.body(resource.body, names, this.walked?.resources.get(resource)?.changes.get(key)?.written),
    );
    return value !== undefined && isMapping(value) ? value : objectValue(new Map());
  }

  /** The arguments of the provider configuration that a reference in this module means. */
  provider(
    { name, alias, key }: Pick<ProviderReference, "name" | "alias"> & { key?: Expression | undefined },
    names: Names,
  ): Value {
    const reference = formatProviderReference({ name, alias });
    const block = this.tree.module.providers.get(reference);
    const passed = this.tree.caller?.call.providers.find(
      ({ inChild }) => formatProviderReference(inChild) === reference,
    );
    const isProxy = block !== undefined && block.body.attributes.length + block.body.blocks.length === 0;
    if (this.caller !== undefined && (block === undefined || isProxy)) {
      return this.caller.frame.provider(passed?.inParent ?? { name, alias }, this.caller.names);
    }
    if (block === undefined) return objectValue(new Map());
    const { forEach } = block;
    const instance = key && forEach && this.evaluate(key, names);
    const compute = (): Value => {
      if (!instance) return this.body(block.body, NO_NAMES);
      const all = this.evaluate(forEach);
      const value = all.kind === "set" ? instance : attempt(() => this.#evaluator().index(all, instance));
      return this.body(block.body, new Map([["each", objectOf({ key: instance, value: value ?? all })]]));
    };
    return this.#once(`provider ${reference} ${instance ? keyOf(instance) : ""}`, compute) ?? objectValue(new Map());
  }

  output(name: string): Value | undefined {
    const output = this.tree.module.outputs.get(name);
    if (output === undefined) return undefined;
    return (
      this.#known(this.walked?.outputs.get(name)) ??
      this.#once(`output.${name}`, () =>
        withMarks(this.evaluate(output.value.expression), isSecret(output) ? SENSITIVE : NO_MARKS),
      )
    );
  }

  local(name: string): Value | undefined {
    const local = this.tree.module.locals.get(name);
    return (
      local &&
      (this.#known(this.walked?.locals.get(name)) ??
        this.#once(`local.${name}`, () => this.evaluate(local.value.expression)))
    );
  }

  variable(name: string): Value | undefined {
    const variable = this.tree.module.variables.get(name);
    return (
      variable &&
      (this.#known(this.walked?.variables.get(name)) ??
        this.#once(`var.${name}`, () => {
          const value = this.#unknownVariable(variable);
          return this.#revised.markVariable?.(value, variable, this.tree) ?? value;
        }))
    );
  }

  resource(name: string): Value | undefined {
    const resource = this.tree.module.resources.get(name);
    return (
      resource &&
      this.#once(name, () => this.#whole(resource, (instance, index) => this.#instanceValue(resource, instance, index)))
    );
  }

  #evaluator(): SymbolicEvaluator {
    const scope = this.#revised.scopeOf(this.tree, this.walked);
    return new SymbolicEvaluator({
      environment: scope.environment,
      findFunction: (call) => scope.findFunction(call),
      lookUp: (use) => this.#lookUp(use),
    });
  }

  #known(value: Value | undefined): Value | undefined {
    return value?.whollyKnown === true ? value : undefined;
  }

  /** A cycle finds no value. */
  #once(key: string, compute: () => Value | undefined): Value | undefined {
    if (this.#values.has(key)) return this.#values.get(key);
    this.#values.set(key, undefined);
    try {
      const value = compute();
      this.#values.set(key, value);
      return value;
    } catch (thrown) {
      this.#values.delete(key);
      throw thrown;
    }
  }

  #lookUp(use: Traversal): Resolution | undefined {
    const meaning = subjectOf(use);
    const found = (value: Value | undefined, consumed = 1): Resolution | undefined => value && { value, consumed };
    if (meaning.kind === "malformed") return undefined;
    if (meaning.kind === "context" || meaning.subject.kind === "symbols") {
      const { directory, workspace } = this.#revised.config;
      return found(
        stepName(use, 0) === "applying"
          ? boolValue(false)
          : surroundings(use, this.tree.module, directory, workspace)?.value,
      );
    }
    const { subject, consumed } = meaning;
    switch (subject.kind) {
      case "variable":
        return found(this.variable(subject.name));
      case "local":
        return found(this.local(subject.name));
      case "resource":
        return found(this.resource(formatResource(subject.resource)), consumed);
      default: {
        const call = this.tree.module.moduleCalls.get(stepName(use, 0) ?? "");
        // Reading one output must not evaluate the others, which may read the reader.
        const wanted = subject.kind === "module-output" ? subject.name : undefined;
        return found(
          call &&
            this.#once(`module.${call.name} ${wanted ?? ""}`, () =>
              this.#whole(call, (_, index) => (this.childrenOf(call)[index] ?? this).#asValue(wanted)),
            ),
        );
      }
    }
  }

  #whole(block: Resource | ModuleCall, valueOf: (instance: Repeated, index: number) => Value): Value {
    const { expansion, instances, unknown } = this.repetitionsOf(block);
    const values = instances.map(valueOf);
    if (unknown === undefined) return assemble(expansion, values);
    const resource = "address" in block ? { ...block.address, key: undefined } : undefined;
    const text = formatWithAnyKey({
      module: "address" in block ? this.steps : [...this.steps, { name: block.name, key: undefined }],
      resource,
    });
    return computed({ operator: "instances", operands: [unknown, ...values], text });
  }

  #asValue(wanted: string | undefined): Value {
    if (!this.isOpaque) {
      const names = [...this.tree.module.outputs.keys()].filter((name) => wanted === undefined || name === wanted);
      return objectValue(new Map(names.map((name) => [name, this.output(name) ?? nullValue()])));
    }
    const whole = this.#leaf({ module: this.steps }, []);
    const all = this.caller && this.caller.frame.#walkedValueOf(this.tree.caller?.call);
    const key = this.steps.at(-1)?.key;
    const own = key === undefined || all === undefined ? all : partAt(all, String(key));
    return asPartsOf(whole, own?.kind === "unknown" ? own : openObject(new Map(), CONVERSION));
  }

  /** The walk's value of a whole call, which has what a mock gives. */
  #walkedValueOf(call: ModuleCall | undefined): Value | undefined {
    const found =
      call &&
      this.walked?.calls.get(call.name)?.resolve({ kind: "traversal", name: "module", steps: [], range: call.range });
    return found !== undefined && "value" in found ? found.value : undefined;
  }

  /** A data source is the same wherever it is declared, so it goes by its arguments and its provider's. */
  #instanceValue(resource: Resource, instance: Repeated, index: number): Value {
    const { key, names } = instance;
    const address = { module: this.steps, resource: { ...resource.address, key } };
    const isManaged = resource.address.mode === "managed";
    const operands = isManaged
      ? []
      : [
          stringValue(resource.address.type),
          this.argumentsOf(resource, instance),
          this.provider(resource.provider, names),
        ];
    const whole = this.#leaf(address, operands);
    const planned = this.walked?.resources.get(resource);
    const own =
      planned?.changes.get(key)?.after ??
      (planned?.expansion.kind === "count" ? itemsOf(planned.value)[index] : undefined);
    if (own !== undefined) return asPartsOf(whole, own);
    // The walk did not get here, so what is written is read back as it would have been there.
    const written = [...this.argumentsOf(resource, instance).entries].filter(
      ([name, value]) => value.kind !== "null" && resource.body.attributes.some((each) => each.name === name),
    );
    return asPartsOf(whole, openObject(new Map(written), CONVERSION));
  }

  /** With no operands, it goes by its address. */
  #leaf(address: InstanceAddress, operands: readonly Value[]): Value {
    const instance = formatWithAnyKey(this.#revised.moved(address));
    const readings = new Set([{ address: instance, attribute: undefined }, ...readingsOf(...operands)]);
    // The text names only the address, so a secret among the arguments does not make what is read a secret.
    const identity = operands.length === 0 ? instance : operands.map(keyOf).join();
    const isModule = address.resource === undefined;
    return computed({ operator: `instance ${identity}`, operands: [], text: instance, instance, isModule, readings });
  }

  #generated({ body }: Block, type: string, names: Names): Value[] {
    const find = (wanted: string): Expression | undefined =>
      body.attributes.find(({ name }) => name === wanted)?.expression;
    const [forEach, iterator, content] = [
      find("for_each"),
      find("iterator"),
      body.blocks.find((block) => block.type === "content"),
    ];
    if (forEach === undefined || content === undefined) return [];
    const collection = this.evaluate(forEach, names);
    const name = iterator?.kind === "traversal" ? iterator.name : type;
    const generate = (key: Value, value: Value): Value =>
      withMarks(this.body(content.body, new Map(names).set(name, objectOf({ key, value }))), collection.marks & SECRET);
    const { results, isListed } = attempt(() => this.#evaluator().loop(collection, generate)) ?? {
      results: [],
      isListed: false,
    };
    return isListed ? results : [objectOf({ for_each: collection, content: results[0] ?? nullValue() })];
  }

  /** Converting an instance to an object type reads its attributes, and leaves them with no terms. */
  #withTermsOf(given: Value, value: Value): Value {
    if (value.whollyKnown || value === given || termOf(value) !== undefined) return value;
    if (value.kind === "unknown") return termOf(given) === undefined ? value : asPartsOf(given, value);
    // The elements of a set are no longer where they were given.
    if (value.kind === "set" || given.kind === "set") return value;
    return changeParts(value, (part, key) => {
      const step = typeof key === "number" ? numberValue(key) : stringValue(key);
      const source = part.whollyKnown ? undefined : attempt(() => this.#evaluator().index(given, step));
      return source === undefined ? part : this.#withTermsOf(source, part);
    });
  }

  #unknownVariable(variable: Variable): Value {
    const { name, constraint } = variable;
    const argument = this.tree.caller?.call.arguments.get(name);
    if (this.caller === undefined) {
      const whole = computed({
        operator: `var.${name} ${this.#revised.fingerprintOf(name)}`,
        operands: [],
        text: `var.${name}`,
      });
      return asPartsOf(whole, this.walked?.variables.get(name) ?? converted(variable, unlimited(name, "is not set")));
    }
    const given = argument && this.caller.frame.evaluate(argument.expression, this.caller.names);
    const { value, diagnostics } = finalValue(variable, given, undefined);
    if (hasErrors(diagnostics)) return given ?? nullValue();
    // An unknown object gets its defaults only once it is known.
    const fillsIn = value.kind === "unknown" && value.type.kind !== "string" && constraint?.defaults !== undefined;
    if (!fillsIn) return given === undefined || constraint === undefined ? value : this.#withTermsOf(given, value);
    const operator = `defaults ${defaultsKey(constraint.defaults)}`;
    return computed({ operator, operands: [value], text: describeValue(value), like: value });
  }
}

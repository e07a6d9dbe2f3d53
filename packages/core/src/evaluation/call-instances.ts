import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import type { Resolution } from "@tfwalk/hcl/eval/scope";
import type { StaticStep, Traversal } from "@tfwalk/hcl/syntax/ast";
import { objectValue, openObject, type Value } from "@tfwalk/hcl/values/value";
import type { InstanceKey } from "../addresses/instance";
import { assemble, type Expansion } from "./expansion";
import type { ModuleInstance } from "./module-instance";
import { offlineOrigin, PLACEHOLDER } from "./unknowns";

/** The instances of one module call in one instance of the caller, as the caller's expressions see them. */
export class CallInstances {
  readonly expansion: Expansion;
  readonly instances: ReadonlyMap<InstanceKey, ModuleInstance>;
  /** The instances that are not evaluated, with the outputs that a mock gives them. */
  readonly #mocked: ReadonlyMap<ModuleInstance, ReadonlyMap<string, Value>>;
  #whole: Value | undefined;

  constructor(
    expansion: Expansion,
    instances: readonly ModuleInstance[],
    mocked: ReadonlyMap<ModuleInstance, ReadonlyMap<string, Value>>,
  ) {
    this.expansion = expansion;
    const byKey = new Map<InstanceKey, ModuleInstance>();
    instances.forEach((instance) => byKey.set(instance.iteration.key, instance));
    this.instances = byKey;
    this.#mocked = mocked;
  }

  /** Whether tfwalk evaluates what is inside. */
  isTransparent(instance: ModuleInstance): boolean {
    return instance.tree.opaque === undefined && !this.#mocked.has(instance);
  }

  /** `module.m.out` waits for that output alone, so it must not touch the others, which may not be ready. */
  resolve(traversal: Traversal): Resolution | Diagnostic {
    const { 1: first, 2: second } = traversal.steps;
    const keyed = first?.kind === "index";
    const instance = this.instances.get(keyed ? this.#keyOf(first) : undefined);
    const step = keyed ? second : first;
    if (instance === undefined || step?.kind !== "attribute" || !this.isTransparent(instance)) {
      return { value: this.#wholeValue(), consumed: 1 };
    }
    const declared = instance.tree.module.outputs;
    if (!declared.has(step.name)) {
      const detail = `${instance.tree.path} has no output named ${step.name}.${didYouMean(step.name, declared.keys())}`;
      return error("Unsupported attribute", detail, step.range);
    }
    const value = instance.outputs.get(step.name);
    return value === undefined ? { value: this.#wholeValue(), consumed: 1 } : { value, consumed: keyed ? 3 : 2 };
  }

  #keyOf({ key }: Extract<StaticStep, { kind: "index" }>): InstanceKey {
    const text = key.kind === "number" ? key.digits : key.kind === "string" ? key.value : "";
    return this.expansion.kind === "count" && /^\d+$/.test(text) ? Number(text) : text;
  }

  #wholeValue(): Value {
    if (this.#whole !== undefined) return this.#whole;
    const instances = [...this.instances.values()];
    const whole = assemble(
      this.expansion,
      instances.map((instance) => this.#valueOf(instance)),
    );
    const isReady = (instance: ModuleInstance): boolean =>
      !this.isTransparent(instance) || instance.outputs.size === instance.tree.module.outputs.size;
    if (instances.every(isReady)) this.#whole = whole;
    return whole;
  }

  #valueOf(instance: ModuleInstance): Value {
    const { tree, address } = instance;
    const mocked = this.#mocked.get(instance);
    if (mocked !== undefined) return openObject(mocked, offlineOrigin(address, "is not in the mock"));
    if (tree.opaque !== undefined) {
      return openObject(new Map(), offlineOrigin(address, `comes from a module that ${tree.opaque}`));
    }
    const names = tree.module.outputs.keys();
    return objectValue(new Map(Array.from(names, (name) => [name, instance.outputs.get(name) ?? PLACEHOLDER])));
  }
}

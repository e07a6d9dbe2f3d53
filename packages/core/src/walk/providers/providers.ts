import { error, hasErrors, refusal, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import type { Expression } from "@tfwalk/hcl/syntax/ast";
import { DECLARED_SECRET } from "@tfwalk/hcl/values/marks";
import type { Origin } from "@tfwalk/hcl/values/origin";
import { stringType } from "@tfwalk/hcl/values/type";
import type { Config } from "../../config/model";
import { evaluateStatically } from "../../config/static-scope";
import { evaluateBody } from "../../evaluation/body";
import type { Cancellation } from "../../evaluation/cancellation";
import { convertOrExplain } from "../../evaluation/conversion";
import { iterationsOf, SINGLE, type Expansion } from "../../evaluation/expansion";
import type { InstanceScope } from "../../evaluation/instance-scope";
import type { Notes } from "../../evaluation/notes";
import type { Passes } from "../../evaluation/passes";
import { decodeRepetition } from "../../evaluation/repetition";
import { EMPTY_BODY } from "../../evaluation/schema";
import type { Scopes } from "../../evaluation/scopes";
import type { ProviderBinding } from "../../graph/function-tracker";
import type { ProviderNode, ProviderService } from "../../nodes/provider";
import type { FindSupplier } from "../../providers/provider";
import { ProviderInstance } from "./provider-instance";

interface Parts {
  readonly config: Config;
  readonly scopes: Scopes;
  readonly passes: Passes;
  readonly notes: Notes;
  readonly cancellation: Cancellation;
  readonly findSupplier: FindSupplier;
  /** For each configuration whose functions are called, the place of a call. No other plugin is started. */
  readonly called: ReadonlyMap<ProviderNode, Range>;
  /** The configurations that serve a resource. */
  readonly serving: ReadonlySet<ProviderNode>;
  /** Providers outlive their `(close)` vertices, for whoever evaluates after the walk. */
  readonly keepOpen: boolean;
  readonly showSensitive: boolean;
}

/** The life of every provider configuration in one walk. */
export class Providers implements ProviderService {
  readonly #parts: Parts;
  readonly #instances = new Map<ProviderNode, Map<string | undefined, ProviderInstance>>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async initialise(node: ProviderNode): Promise<readonly Diagnostic[]> {
    if (this.#instances.has(node)) {
      return [
        error("Provider already initialised", `${node.address} can be initialised only once in a walk.`, node.range),
      ];
    }
    const instances = new Map<string | undefined, ProviderInstance>();
    this.#instances.set(node, instances);
    const { scopes, passes, findSupplier, called, serving, showSensitive } = this.#parts;
    const [scope] = scopes.of(node.tree);
    const expansion = this.#expand(node);
    if (!("kind" in expansion)) return expansion;
    if (scope === undefined || scope.instance.isStandIn) return [];

    const repetition = expansion.kind === "for_each" ? expansion.kind : undefined;
    const bodies = await passes.map(iterationsOf(expansion), (iteration) => ({
      key: iteration.key === undefined ? undefined : String(iteration.key),
      ...(node.block === undefined
        ? { body: EMPTY_BODY, diagnostics: [] }
        : evaluateBody(node.block.body, scope.with({ repetition, iteration }))),
    }));
    const diagnostics = bodies.flatMap((evaluated) => evaluated.diagnostics);
    if (hasErrors(diagnostics)) return diagnostics;

    const supplier = findSupplier(node.source, node.library);
    for (const { key, body } of bodies)
      instances.set(key, new ProviderInstance({ node, key, supplier, body }, showSensitive));
    const isNeeded = supplier.embedded || called.has(node) || (supplier.plansResources === true && serving.has(node));
    return isNeeded ? [...diagnostics, ...(await this.open(node))] : diagnostics;
  }

  /** Starts and configures the instances of an initialised configuration. */
  async open(node: ProviderNode): Promise<readonly Diagnostic[]> {
    const { config, cancellation, notes, called } = this.#parts;
    const { directory, files, env, limits } = config;
    const diagnostics: Diagnostic[] = [];
    for (const instance of this.instancesOf(node)) {
      if (cancellation.isStopped()) break;
      const context = {
        directory,
        files,
        env,
        limits,
        signal: cancellation.signal,
        reportGap: notes.addGap.bind(notes),
      };
      diagnostics.push(...(await instance.open(context, notes, called.get(node))));
    }
    return diagnostics;
  }

  /** Undefined where the configuration has no such instance. */
  instanceAt(node: ProviderNode, key: string | undefined): ProviderInstance | undefined {
    return this.#instances.get(node)?.get(key);
  }

  instancesOf(node: ProviderNode): readonly ProviderInstance[] {
    return [...(this.#instances.get(node)?.values() ?? [])];
  }

  /**
   * The instance that `scope` means. `key` is a resource's own `provider = name.alias[key]`. An Origin comes back where
   * the key is an offline unknown, and undefined where the configuration has no such instance to give.
   */
  select(
    binding: ProviderBinding,
    scope: InstanceScope,
    key?: Expression,
  ): ProviderInstance | Origin | Diagnostic | undefined {
    const instances = this.#instances.get(binding.node);
    if (key !== undefined) return selectByKey(binding.node, instances, scope, key);
    if (binding.instanceKey === undefined) return instances?.get(undefined);
    const child = scope.instance.ancestorIn(binding.instanceKey.child);
    return child && selectByKey(binding.node, instances, scope.ofCallTo(child), binding.instanceKey.expression);
  }

  async release(node: ProviderNode): Promise<readonly Diagnostic[]> {
    if (!this.#parts.keepOpen) await Promise.all(this.instancesOf(node).map((instance) => instance.close()));
    return [];
  }

  async closeAll(): Promise<void> {
    await Promise.all(this.all().map((instance) => instance.close()));
  }

  /** In the order of the configurations' names, since they arrive in the real order of the walk. */
  all(): ProviderInstance[] {
    return [...this.#instances.values()]
      .flatMap((instances) => [...instances.values()])
      .sort((a, b) => (a.node.id < b.node.id ? -1 : Number(a.node.id > b.node.id)));
  }

  #expand({ block, tree }: ProviderNode): Expansion | readonly Diagnostic[] {
    if (block?.forEach === undefined) return SINGLE;
    const { value, diagnostics } = evaluateStatically(this.#parts.config, tree, block.forEach);
    if (hasErrors(diagnostics)) return diagnostics;
    const decoded = decodeRepetition("for_each", value, block.forEach.range);
    return "severity" in decoded ? [decoded] : decoded;
  }
}

function selectByKey(
  node: ProviderNode,
  instances: ReadonlyMap<string | undefined, ProviderInstance> | undefined,
  scope: InstanceScope,
  expression: Expression,
): ProviderInstance | Origin | Diagnostic {
  const { value, diagnostics } = scope.evaluate(expression);
  const failure = diagnostics.find(({ severity }) => severity === "error");
  if (failure !== undefined) return { ...failure, uncatchable: true };
  if (value.origin?.offline === true) return value.origin;
  const key = convertOrExplain(value, stringType);
  if (typeof key === "string" || key.kind !== "string" || (key.marks & DECLARED_SECRET) !== 0) {
    const detail = "The key must be a string that is known while planning, and is not sensitive.";
    return refusal("Invalid provider instance key", detail, expression.range);
  }
  const instance = instances?.get(key.value);
  if (instance !== undefined) return instance;
  const keys = [...(instances?.keys() ?? [])].filter((other) => other !== undefined);
  const detail = `${node.address} has no instance with the key "${key.value}".${didYouMean(key.value, keys)}`;
  return refusal("Provider instance not present", detail, expression.range);
}

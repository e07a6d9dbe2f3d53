import { inModule } from "@tfwalk/core/addresses/instance";
import { formatProviderConfiguration, type ProviderSource } from "@tfwalk/core/addresses/provider";
import { formatReferenceable } from "@tfwalk/core/addresses/reference";
import type { StoredProvider } from "@tfwalk/core/addresses/stored-provider";
import type { ModuleTree, ProviderReference } from "@tfwalk/core/config/model";
import { sourceOf } from "@tfwalk/core/config/provider-source";
import type { Draft } from "@tfwalk/core/graph/draft";
import type { ProviderBinding } from "@tfwalk/core/graph/function-tracker";
import { ProviderNode } from "@tfwalk/core/nodes/provider";
import { SymbolsNode } from "@tfwalk/core/nodes/symbols";
import type { SymbolImport } from "@tfwalk/core/symbols/table";

type LocalName = Pick<ProviderReference, "name" | "alias">;

/** Says which configuration a module means by a provider name. Resources and functions both ask here, so they agree. */
export class ProviderResolver {
  readonly #draft: Draft;
  /** Each module's own blocks and what it is handed, by `formatProviderConfiguration`. */
  readonly #declared = new Map<ModuleTree, Map<string, ProviderBinding>>();

  /** By the id of the vertex. */
  readonly #libraries = new Map<string, ProviderBinding>();

  /** The resources of a module mostly ask the same question, one after another. */
  #lastDefault: { readonly tree: ModuleTree; readonly name: string; readonly binding: ProviderBinding } | undefined;

  constructor(draft: Draft) {
    this.#draft = draft;
  }

  /** The first declaration stands. */
  declare(
    tree: ModuleTree,
    source: ProviderSource,
    alias: string | undefined,
    create: () => ProviderBinding,
  ): ProviderBinding {
    const declared = this.#declared.get(tree) ?? new Map<string, ProviderBinding>();
    const key = formatProviderConfiguration(source, alias);
    const binding = declared.get(key) ?? create();
    this.#lastDefault = undefined;
    this.#declared.set(tree, declared.set(key, binding));
    return binding;
  }

  declareLibrary(tree: ModuleTree, imported: SymbolImport): void {
    const node = new SymbolsNode(tree, imported);
    this.#draft.addVertex(node);
    this.#libraries.set(node.id, { node });
  }

  library(module: string, name: string): ProviderBinding | undefined {
    return this.#libraries.get(inModule(module, formatReferenceable({ kind: "symbols", name })));
  }

  /** Exactly the configuration that a state names. Only the root's default is implied. */
  resolveStored({ module, source, alias }: StoredProvider): ProviderBinding | undefined {
    const tree = this.#draft.config.modules.get(module);
    if (tree === undefined) return undefined;
    return module === "" && alias === undefined
      ? this.#rootDefault(source, source.type)
      : this.declaredIn(tree, source, alias);
  }

  /** Undefined only for an alias, which is never inherited. */
  resolve(tree: ModuleTree, { name, alias }: LocalName): ProviderBinding | undefined {
    return alias === undefined
      ? this.resolveDefault(tree, name)
      : this.declaredIn(tree, sourceOf(tree.module, name), alias);
  }

  /** What a module has itself, without inheriting. Only that can be handed on. */
  declaredIn(tree: ModuleTree, source: ProviderSource, alias: string | undefined): ProviderBinding | undefined {
    return this.#declared.get(tree)?.get(formatProviderConfiguration(source, alias));
  }

  /** The nearest default configuration up the tree. Failing that, an empty one is added to the root. */
  resolveDefault(tree: ModuleTree, name: string): ProviderBinding {
    const last = this.#lastDefault;
    if (last?.tree === tree && last.name === name) return last.binding;
    const binding = this.#findDefault(tree, name);
    this.#lastDefault = { tree, name, binding };
    return binding;
  }

  #findDefault(tree: ModuleTree, name: string): ProviderBinding {
    const source = sourceOf(tree.module, name);
    const key = formatProviderConfiguration(source, undefined);
    for (let at: ModuleTree | undefined = tree; at !== undefined; at = at.caller?.tree) {
      const binding = this.#declared.get(at)?.get(key);
      if (binding !== undefined) return binding;
    }
    return this.#rootDefault(source, name);
  }

  #rootDefault(source: ProviderSource, name: string): ProviderBinding {
    const { root } = this.#draft.config;
    return this.declare(root, source, undefined, () => {
      const node = new ProviderNode(root, source, undefined, name);
      this.#draft.addVertex(node);
      return { node };
    });
  }

  /** All that a module is handed, and the default blocks that it inherits. */
  configurationsSeenBy(tree: ModuleTree): Set<ProviderNode> {
    const nearest = new Map(this.#declared.get(tree));
    for (let at = tree.caller?.tree; at !== undefined; at = at.caller?.tree) {
      for (const [key, binding] of this.#declared.get(at) ?? []) {
        const { source, block } = binding.node;
        const isDefault = key === formatProviderConfiguration(source, undefined);
        if (isDefault && block !== undefined && !nearest.has(key)) nearest.set(key, binding);
      }
    }
    return new Set([...nearest.values()].map(({ node }) => node));
  }
}

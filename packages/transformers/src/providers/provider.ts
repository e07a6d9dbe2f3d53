import { inModule } from "@tfwalk/core/addresses/instance";
import {
  formatProviderConfiguration,
  formatProviderReference,
  type ProviderSource,
} from "@tfwalk/core/addresses/provider";
import type { ModuleTree, ProviderReference } from "@tfwalk/core/config/model";
import { sourceOf } from "@tfwalk/core/config/provider-source";
import type { Draft } from "@tfwalk/core/graph/draft";
import { isCalled, type CalledTree } from "@tfwalk/core/nodes/module";
import { ProviderNode } from "@tfwalk/core/nodes/provider";
import { error, withCode, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";
import { adviceOnMissing } from "./advice";
import type { ProviderResolver } from "./resolver";

/** Adds the provider configurations. An entry of a `providers` map gets no vertex: it names the caller's. */
export class ProviderTransformer implements StandardTransformer {
  readonly name = "ProviderTransformer";
  readonly #providers: ProviderResolver;

  constructor(providers: ProviderResolver) {
    this.#providers = providers;
  }

  transform(draft: Draft): readonly Diagnostic[] {
    const diagnostics: Diagnostic[] = [];
    for (const tree of draft.config.modules.values()) {
      // What is handed in comes first, so that an empty block in the child gives way to it.
      if (isCalled(tree)) this.#declareHanded(tree, diagnostics);
      this.#declareBlocks(draft, tree);
      for (const imported of tree.module.libraries.values()) this.#providers.declareLibrary(tree, imported);
      if (!isCalled(tree))
        for (const name of tree.module.requiredProviders.keys()) this.#providers.resolveDefault(tree, name);
    }
    return diagnostics;
  }

  #declareHanded(child: CalledTree, diagnostics: Diagnostic[]): void {
    const { tree: parent, call } = child.caller;
    for (const { inChild, inParent } of call.providers) {
      const source =
        child.opaque === undefined ? sourceOf(child.module, inChild.name) : sourceOf(parent.module, inParent.name);
      const binding = this.#providers.declaredIn(parent, source, inParent.alias);
      if (binding === undefined) {
        diagnostics.push(missingProvider(parent, source, inParent));
        continue;
      }
      const instanceKey = inParent.key === undefined ? binding.instanceKey : { child, expression: inParent.key };
      this.#providers.declare(child, source, inChild.alias, () => ({ node: binding.node, instanceKey }));
    }
  }

  #declareBlocks(draft: Draft, tree: ModuleTree): void {
    for (const block of tree.module.providers.values()) {
      const source = sourceOf(tree.module, block.name);
      this.#providers.declare(tree, source, block.alias, () => {
        const node = new ProviderNode(tree, source, block, block.name);
        draft.addVertex(node);
        return { node };
      });
    }
  }
}

function missingProvider(parent: ModuleTree, source: ProviderSource, reference: ProviderReference): Diagnostic {
  return withCode(
    "missing-provider",
    error(
      `missing provider ${inModule(parent.path, formatProviderConfiguration(source, reference.alias))}`,
      `This call hands on ${formatProviderReference(reference)}, which the calling module does not have. ` +
        adviceOnMissing(parent, reference),
      reference.range,
    ),
  );
}

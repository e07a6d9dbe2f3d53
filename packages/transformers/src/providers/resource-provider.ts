import { formatProviderReference } from "@tfwalk/core/addresses/provider";
import type { Draft } from "@tfwalk/core/graph/draft";
import type { EdgeReason } from "@tfwalk/core/graph/graph";
import { ResourceNode } from "@tfwalk/core/nodes/resource";
import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import type { StandardTransformer } from "../standard";
import { adviceOnMissing } from "./advice";
import type { ProviderResolver } from "./resolver";

export class ResourceProviderTransformer implements StandardTransformer {
  readonly name = "ResourceProviderTransformer";
  readonly #providers: ProviderResolver;

  constructor(providers: ProviderResolver) {
    this.#providers = providers;
  }

  transform(draft: Draft): readonly Diagnostic[] {
    const diagnostics: Diagnostic[] = [];
    for (const vertex of draft.graph.vertices) {
      const node = vertex.value;
      if (!(node instanceof ResourceNode)) continue;
      const binding = this.#providers.resolve(node.tree, node.resource.provider);
      if (binding === undefined) {
        diagnostics.push(notPresent(node));
        continue;
      }
      draft.resourceProviders.set(node, binding);
      draft.graph.connect(vertex, draft.vertexOf(binding.node), reasonFor(node));
    }
    return diagnostics;
  }
}

function reasonFor({ resource: { provider, range } }: ResourceNode): EdgeReason {
  const note = provider.range === range ? "A resource waits for the provider that its type implies." : undefined;
  return { kind: "provider", range: provider.range, note };
}

function notPresent({ tree, resource: { provider } }: ResourceNode): Diagnostic {
  const name = formatProviderReference(provider);
  const near = didYouMean(name, tree.module.providers.keys());
  return error(
    "Provider configuration not present",
    `This module has no provider ${name}. ${adviceOnMissing(tree, provider)}${near}`,
    provider.range,
  );
}

import { formatProviderReference } from "@tfwalk/core/addresses/provider";
import { formatStoredProvider } from "@tfwalk/core/addresses/stored-provider";
import type { ModuleTree, Resource } from "@tfwalk/core/config/model";
import type { Draft } from "@tfwalk/core/graph/draft";
import type { EdgeReason } from "@tfwalk/core/graph/graph";
import { appendTo } from "@tfwalk/core/lists";
import { isProviderConsumer, type ProviderRequest } from "@tfwalk/core/nodes/capabilities";
import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import type { StandardTransformer } from "../standard";
import { adviceOnMissing } from "./advice";
import type { ProviderResolver } from "./resolver";

/** Makes each node that needs a provider wait for its configuration. */
export class ResourceProviderTransformer implements StandardTransformer {
  readonly name = "ResourceProviderTransformer";
  readonly #providers: ProviderResolver;

  constructor(providers: ProviderResolver) {
    this.#providers = providers;
  }

  transform(draft: Draft): readonly Diagnostic[] {
    const diagnostics: Diagnostic[] = [];
    const stranded = new Map<string, string[]>();
    for (const vertex of draft.graph.vertices) {
      const node = vertex.value;
      const request = isProviderConsumer(node) ? node.providedBy() : undefined;
      if (request === undefined) continue;
      const binding =
        request.kind === "stored"
          ? this.#providers.resolveStored(request.provider)
          : this.#providers.resolve(request.tree, request.resource.provider);
      if (binding !== undefined) {
        draft.providers.set(node, binding);
        draft.graph.connect(vertex, draft.vertexOf(binding.node), reasonFor(request));
      } else if (request.kind === "stored") {
        appendTo(stranded, formatStoredProvider({ ...request.provider, key: undefined }), node.address);
      } else {
        diagnostics.push(notDeclared(request.tree, request.resource));
      }
    }
    return [...diagnostics, ...Array.from(stranded, ([provider, addresses]) => noLongerDeclared(provider, addresses))];
  }
}

const NOT_PRESENT = "Provider configuration not present";

function reasonFor(request: ProviderRequest): EdgeReason {
  if (request.kind === "stored") {
    return { kind: "provider", note: "Its block is gone, and the state remembers that this provider created it." };
  }
  const { provider, range } = request.resource;
  const note = provider.range === range ? "A resource waits for the provider that its type implies." : undefined;
  return { kind: "provider", range: provider.range, note };
}

function notDeclared(tree: ModuleTree, { provider }: Resource): Diagnostic {
  const name = formatProviderReference(provider);
  const near = didYouMean(name, tree.module.providers.keys());
  return error(
    NOT_PRESENT,
    `This module has no provider ${name}. ${adviceOnMissing(tree, provider)}${near}`,
    provider.range,
  );
}

function noLongerDeclared(provider: string, [first = "", ...others]: readonly string[]): Diagnostic {
  const objects = others.length === 0 ? first : `${first} and ${others.length} more`;
  return error(
    NOT_PRESENT,
    `The state has ${objects}, which only ${provider} can destroy or forget, and that configuration is gone. ` +
      "Put its block back, apply, and remove it afterwards.",
  );
}

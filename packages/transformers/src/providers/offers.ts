import type { Reference } from "@tfwalk/core/addresses/reference";
import type { ModuleTree } from "@tfwalk/core/config/model";
import type { Draft } from "@tfwalk/core/graph/draft";
import type { GraphNodeReferencer } from "@tfwalk/core/nodes/capabilities";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";

const PREFIX = "(functions on offer) ";

/**
 * Gives each module a vertex that stands for calls to all its providers. That keeps providers which no file calls, for
 * whoever lists their functions or calls them after the walk.
 */
export class OfferTransformer implements StandardTransformer {
  readonly name = "OfferTransformer";
  readonly #trees: Iterable<ModuleTree>;

  constructor(trees: Iterable<ModuleTree>) {
    this.#trees = trees;
  }

  transform(draft: Draft): readonly Diagnostic[] {
    for (const tree of this.#trees) {
      const calls = [...possibleCalls(tree), ...libraryCalls(tree)];
      if (calls.length === 0) continue;
      const id = PREFIX + tree.path;
      const node: GraphNodeReferencer = {
        id,
        kind: "offer",
        address: id,
        module: tree.path,
        bookkeeping: true,
        references: () => calls,
      };
      draft.addVertex(node);
    }
    return [];
  }
}

export function isOfferVertex(id: string): boolean {
  return id.startsWith(PREFIX);
}

function possibleCalls({ module, caller }: ModuleTree): Reference[] {
  const configurations = [
    ...module.providers.values(),
    ...(caller?.call.providers.map(({ inChild }) => inChild) ?? []),
  ];
  return [...module.requiredProviders.values()].flatMap(({ name: provider, range }) => {
    const aliases = new Set(configurations.filter(({ name }) => name === provider).map(({ alias }) => alias));
    // Beside aliases, a default that nobody declared would be an empty configuration, which its provider may refuse.
    return Array.from(aliases.size === 0 ? [undefined] : aliases, (alias): Reference => ({
      subject: { kind: "function", function: { kind: "provider", provider, alias, name: "*" } },
      range,
    }));
  });
}

function libraryCalls({ module }: ModuleTree): Reference[] {
  return [...module.libraries.values()].flatMap(({ name: library, library: loaded, range }) =>
    Array.from(loaded?.functions.keys() ?? [], (name): Reference => ({
      subject: { kind: "function", function: { kind: "symbols", library, name } },
      range,
    })),
  );
}

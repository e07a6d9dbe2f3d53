import { formatProviderConfiguration, formatProviderReference, type ProviderSource } from "../addresses/provider";
import type { ModuleTree, ProviderBlock } from "../config/model";
import { sitesIn, type Site } from "../references/scan";
import type { SymbolImport, SymbolLibrary } from "../symbols/table";
import type { GraphNode, GraphNodeProvider, Work } from "./capabilities";
import { CloseNode } from "./close";
import { ConfigNode } from "./config-node";

export interface ProviderService {
  initialise(node: ProviderNode): Work;
  release(node: ProviderNode): Work;
}

/** One provider configuration. It has no block where it is implied. */
export class ProviderNode extends ConfigNode implements GraphNodeProvider {
  readonly kind = "provider";
  readonly source: ProviderSource;
  readonly alias: string | undefined;
  readonly block: ProviderBlock | undefined;
  readonly localName: string;
  /** Where it stands for a `symbols` block, this supplies its functions, whatever the source. */
  readonly library: SymbolLibrary | undefined;

  constructor(
    tree: ModuleTree,
    source: ProviderSource,
    block: ProviderBlock | undefined,
    name: string,
    imported?: SymbolImport,
  ) {
    super(
      tree,
      imported === undefined ? formatProviderConfiguration(source, block?.alias) : name,
      "",
      imported ?? block,
    );
    this.library = imported?.library;
    this.source = source;
    this.alias = block?.alias;
    this.block = block;
    this.localName = formatProviderReference({ name, alias: this.alias });
  }

  get declaration(): ProviderBlock | undefined {
    return this.block;
  }

  sites(): readonly Site[] {
    return this.block === undefined ? [] : sitesIn(this.tree, this.block);
  }

  providerCloser(): GraphNode {
    return new ProviderCloseNode(this);
  }

  walk({ providers }: { readonly providers: ProviderService }): Work {
    return providers.initialise(this);
  }
}

class ProviderCloseNode extends CloseNode {
  readonly #provider: ProviderNode;

  constructor(provider: ProviderNode) {
    super(provider);
    this.#provider = provider;
  }

  walk({ providers }: { readonly providers: ProviderService }): Work {
    return providers.release(this.#provider);
  }
}

import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { formatProviderConfiguration, formatProviderReference, type ProviderSource } from "../addresses/provider";
import type { ModuleTree, ProviderBlock } from "../config/model";
import type { Site } from "../references/scan";
import type { SymbolImport, SymbolLibrary } from "../symbols/table";
import type { WalkContext } from "../walk/context";
import type { GraphNodeExecutable } from "./capabilities";
import { ConfigNode, sitesOf } from "./config-node";

/** One provider configuration. It has no block where it is implied. */
export class ProviderNode extends ConfigNode implements GraphNodeExecutable<WalkContext> {
  readonly kind = "provider";
  readonly source: ProviderSource;
  readonly alias: string | undefined;
  readonly block: ProviderBlock | undefined;
  /** As the configuration names it: `aws` or `aws.west`. */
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

  // `for_each` is evaluated while loading, so it makes no edge.
  sites(): readonly Site[] {
    return sitesOf(this.tree, [this.block?.body]);
  }

  execute({ providers }: Pick<WalkContext, "providers">): Promise<readonly Diagnostic[]> {
    return providers.initialise(this);
  }
}

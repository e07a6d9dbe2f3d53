import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { formatProviderConfiguration, type ProviderSource } from "../addresses/provider";
import type { ModuleTree, ProviderBlock } from "../config/model";
import type { WalkContext } from "../walk/context";
import type { GraphNodeExecutable } from "./capabilities";
import { ConfigNode, sitesOf, type Site } from "./config-node";

/** One provider configuration. It has no block where it is implied. */
export class ProviderNode extends ConfigNode implements GraphNodeExecutable<WalkContext> {
  readonly kind = "provider";
  readonly source: ProviderSource;
  readonly alias: string | undefined;
  readonly block: ProviderBlock | undefined;

  constructor(tree: ModuleTree, source: ProviderSource, block: ProviderBlock | undefined) {
    super(tree, formatProviderConfiguration(source, block?.alias), "", block);
    this.source = source;
    this.alias = block?.alias;
    this.block = block;
  }

  // `for_each` is evaluated while loading, so it makes no edge.
  sites(): readonly Site[] {
    return sitesOf(this.tree, [this.block?.body]);
  }

  execute({ providers }: Pick<WalkContext, "providers">): Promise<readonly Diagnostic[]> {
    return providers.initialise(this);
  }
}

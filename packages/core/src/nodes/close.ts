import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { WalkContext } from "../walk/context";
import type { GraphNode, GraphNodeExecutable } from "./capabilities";
import type { ProviderNode } from "./provider";

/** Comes after everything that uses `opened`. */
export class CloseNode<Opened extends GraphNode = GraphNode> implements GraphNode {
  readonly bookkeeping = true;
  readonly id: string;
  readonly kind: string;
  readonly address: string;
  readonly module: string;
  readonly range: Range | undefined;
  readonly opened: Opened;

  constructor(opened: Opened) {
    this.id = `${opened.address} (close)`;
    this.kind = opened.kind;
    this.address = opened.address;
    this.module = opened.module;
    this.range = opened.range;
    this.opened = opened;
  }
}

export class ProviderCloseNode extends CloseNode<ProviderNode> implements GraphNodeExecutable<WalkContext> {
  async execute({ providers }: Pick<WalkContext, "providers">): Promise<readonly Diagnostic[]> {
    await providers.release(this.opened);
    return [];
  }
}

/** The end of the walk. */
export const rootNode: GraphNode = { id: "root", kind: "root", address: "root", module: "", bookkeeping: true };

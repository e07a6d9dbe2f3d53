import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { GraphNode } from "./capabilities";

/** Comes after everything that uses what is at `address`. */
export class CloseNode implements GraphNode {
  readonly bookkeeping = true;
  readonly id: string;
  readonly kind: string;
  readonly address: string;
  readonly module: string;
  readonly range: Range | undefined;

  constructor({ kind, address, module, range }: Omit<GraphNode, "id">) {
    this.id = `${address} (close)`;
    this.kind = kind;
    this.address = address;
    this.module = module;
    this.range = range;
  }
}

/** The end of the walk. */
export const rootNode: GraphNode = { id: "root", kind: "root", address: "root", module: "", bookkeeping: true };

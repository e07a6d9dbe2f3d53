import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { inModule } from "../addresses/instance";
import type { ModuleTree } from "../config/model";
import { usesAt, type Site, type Uses, type WrittenReference } from "../references/scan";
import type { GraphNodeWithSyntax } from "./capabilities";

interface Placed {
  readonly range: Range;
  readonly extent: Range;
}

/** A node that comes from the configuration. It lists its syntax once, and every analysis starts from that list. */
export abstract class ConfigNode implements GraphNodeWithSyntax {
  abstract readonly kind: string;
  readonly id: string;
  readonly address: string;
  readonly module: string;
  readonly tree: ModuleTree;
  readonly range: Range | undefined;
  /** The whole declaration. */
  readonly extent: Range | undefined;
  #uses: Uses | undefined;

  constructor(tree: ModuleTree, name: string, suffix: string, place: Placed | undefined) {
    const id = (this.id = inModule(tree.path, name + suffix));
    // As a slice, it shares the text of the id.
    this.address = id.slice(0, id.length - suffix.length);
    this.module = tree.path;
    this.tree = tree;
    this.range = place?.range;
    this.extent = place?.extent;
  }

  abstract sites(): readonly Site[];

  uses(): Uses {
    return (this.#uses ??= this.findUses());
  }

  protected findUses(): Uses {
    return usesAt(this.sites(), this.tree);
  }

  forgetUses(): void {
    this.#uses = undefined;
  }

  references(): readonly WrittenReference[] {
    return this.uses().references;
  }
}

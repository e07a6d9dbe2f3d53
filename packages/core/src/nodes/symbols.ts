import { formatReferenceable, type Referenceable } from "../addresses/reference";
import type { ModuleTree } from "../config/model";
import type { SymbolImport } from "../symbols/table";
import type { GraphNodeReferenceable } from "./capabilities";
import { ProviderNode } from "./provider";

/** A `symbols` block: a provider with no configuration, whose values can be referred to as well. */
export class SymbolsNode extends ProviderNode implements GraphNodeReferenceable {
  readonly #subject: Referenceable;

  constructor(tree: ModuleTree, imported: SymbolImport) {
    const subject = { kind: "symbols", name: imported.name } as const;
    const name = formatReferenceable(subject);
    super(tree, { host: "symbols", namespace: "library", type: imported.name }, undefined, name, imported);
    this.#subject = subject;
  }

  get referencedIn(): string {
    return this.module;
  }

  referencedAs(): readonly Referenceable[] {
    return [this.#subject];
  }
}

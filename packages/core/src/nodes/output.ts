import type { Referenceable } from "../addresses/reference";
import type { ModuleTree, Output } from "../config/model";
import { sitesIn, type Site } from "../references/scan";
import type {
  GraphNode,
  GraphNodeDeclarer,
  GraphNodePrunable,
  GraphNodeReferenceable,
  Retention,
  Work,
} from "./capabilities";
import { ConfigNode } from "./config-node";

export interface OutputService {
  evaluate(tree: ModuleTree, output: Output): Work;
}

export class OutputNode extends ConfigNode implements GraphNodeDeclarer, GraphNodeReferenceable, GraphNodePrunable {
  readonly kind = "output";
  readonly declaration: Output;
  readonly #isRemoved: boolean;

  /** With `isRemoved`, the run deletes the output, so its expressions are not read. */
  constructor(tree: ModuleTree, output: Output, isRemoved: boolean) {
    super(tree, `output.${output.name}`, " (expand)", output);
    this.declaration = output;
    this.#isRemoved = isRemoved;
  }

  get referencedIn(): string {
    return this.tree.caller?.tree.path ?? "";
  }

  referencedAs(): readonly Referenceable[] {
    return outputNames(this.tree, this.declaration.name);
  }

  sites(): readonly Site[] {
    return this.#isRemoved ? [] : sitesIn(this.tree, this.declaration);
  }

  retention(): Retention {
    return this.tree.caller === undefined ? "result" : "value";
  }

  walk({ outputs }: { readonly outputs: OutputService }): Work {
    return outputs.evaluate(this.tree, this.declaration);
  }
}

/** An output that only the state has. */
export function removedOutputNode(name: string): GraphNode {
  return { id: `output.${name} (destroy)`, kind: "output", address: `output.${name}`, module: "" };
}

/** The caller can wait for an output by its name, or as a part of the whole module. */
export function outputNames({ caller }: ModuleTree, name: string): readonly Referenceable[] {
  if (caller === undefined) return [];
  return [
    { kind: "module-output", module: caller.call.name, name },
    { kind: "module", name: caller.call.name },
  ];
}

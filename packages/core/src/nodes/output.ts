import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Referenceable } from "../addresses/reference";
import type { ModuleTree, Output } from "../config/model";
import type { Site } from "../references/scan";
import type { WalkContext } from "../walk/context";
import type { GraphNodeExecutable, GraphNodeReferenceable } from "./capabilities";
import { conditionSites, ConfigNode, sitesOf } from "./config-node";

export class OutputNode extends ConfigNode implements GraphNodeReferenceable, GraphNodeExecutable<WalkContext> {
  readonly kind = "output";
  readonly output: Output;

  constructor(tree: ModuleTree, output: Output) {
    super(tree, `output.${output.name}`, " (expand)", output);
    this.output = output;
  }

  get referencedIn(): string {
    return this.tree.caller?.tree.path ?? "";
  }

  referencedAs(): readonly Referenceable[] {
    return outputNames(this.tree, this.output.name);
  }

  sites(): readonly Site[] {
    const { tree, output } = this;
    return [
      ...sitesOf(tree, [output.expression]),
      ...sitesOf(tree, output.foreign, "foreign"),
      ...sitesOf(tree, output.dependsOn, "depends_on"),
      ...conditionSites(tree, output.preconditions),
    ];
  }

  execute({ outputs }: Pick<WalkContext, "outputs">): Promise<readonly Diagnostic[]> {
    return outputs.evaluate(this.tree, this.output);
  }
}

/** The caller can wait for an output by its name, or as a part of the whole module. */
export function outputNames({ caller }: ModuleTree, name: string): readonly Referenceable[] {
  if (caller === undefined) return [];
  return [
    { kind: "module-output", module: caller.call.name, name },
    { kind: "module", name: caller.call.name },
  ];
}

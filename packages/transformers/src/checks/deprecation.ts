import type { Config, ModuleTree } from "@tfwalk/core/config/model";
import type { Draft } from "@tfwalk/core/graph/draft";
import { isReferencer, type GraphNodeReferencer } from "@tfwalk/core/nodes/capabilities";
import { warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";

/** Warns where a deprecated variable is set, and where a deprecated output is named. */
export class DeprecationTransformer implements StandardTransformer {
  readonly name = "DeprecationTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    const { config } = draft;
    const trees = [...config.modules.values()];
    const variables = trees.flatMap((tree) => variablesSet(config, tree));
    const modules = [...new Set(trees.map(({ module }) => module))];
    if (!modules.some(({ outputs }) => [...outputs.values()].some(({ deprecated }) => deprecated !== undefined)))
      return variables;
    return [
      ...variables,
      ...draft
        .nodes()
        .filter(isReferencer)
        .flatMap((node) => outputsUsed(config, node)),
    ];
  }
}

function variablesSet({ inputs }: Config, { module, caller }: ModuleTree): Diagnostic[] {
  const warnings: Diagnostic[] = [];
  for (const { name, deprecated, range } of module.variables.values()) {
    if (deprecated === undefined) continue;
    const detail = `The variable "${name}" is deprecated: ${deprecated}`;
    const argument = caller?.call.arguments.get(name);
    if (argument !== undefined) {
      warnings.push(warning("Variable marked as deprecated by the module author", detail, argument.expression.range));
    } else if (caller === undefined && inputs.has(name)) {
      warnings.push(warning("Deprecated variable used from the root module", detail, range));
    }
  }
  return warnings;
}

function outputsUsed({ modules }: Config, node: GraphNodeReferencer): Diagnostic[] {
  return node.references().flatMap(({ subject, range, via, module = node.module }) => {
    if (subject.kind !== "module-output" || via === "depends_on") return [];
    const deprecated = modules.get(module)?.children.get(subject.module)?.module.outputs.get(subject.name)?.deprecated;
    if (deprecated === undefined) return [];
    const detail = `The output "${subject.name}" of module.${subject.module} is deprecated: ${deprecated}`;
    return warning("Value derived from a deprecated source", detail, range);
  });
}

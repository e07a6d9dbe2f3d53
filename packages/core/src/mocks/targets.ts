import { error, warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import type { Expression, Step } from "@tfwalk/hcl/syntax/ast";
import { formatDeclaration, inModule, type InstanceAddress } from "../addresses/instance";
import { instanceAddressOf } from "../addresses/parse-instance";
import { formatResource } from "../addresses/resource";
import type { ModuleTree } from "../config/model";

/** Reads a target. `[*]` stands for every key, as a key that is left out does. */
export function targetOf(expression: Expression): InstanceAddress | undefined {
  const withoutSplats = (steps: readonly Step[]): Step[] =>
    steps.flatMap((step) => (step.kind === "splat" ? withoutSplats(step.each) : step));
  if (expression.kind !== "access") return instanceAddressOf(expression);
  return instanceAddressOf({ ...expression, steps: withoutSplats(expression.steps) });
}

/** The diagnostic for a target that the configuration does not declare. */
export function missingTarget(target: InstanceAddress, root: ModuleTree, range: Range): Diagnostic | undefined {
  const { module, resource } = target;
  const keyless = formatDeclaration(target);
  let tree = root;
  for (const { name } of module) {
    const child = tree.children.get(name);
    if (child === undefined) break;
    tree = child;
  }
  const isDeclared =
    resource === undefined
      ? tree.path === keyless
      : inModule(tree.path, formatResource(resource)) === keyless &&
        tree.module.resources.has(formatResource(resource));
  if (isDeclared) return undefined;
  if (tree.opaque !== undefined) {
    return warning(
      "Mock not used",
      `${keyless} is inside ${tree.path}, which ${tree.opaque}. Use override_module on that.`,
      range,
    );
  }
  const names = [...tree.module.resources.keys(), ...Array.from(tree.children.keys(), (name) => `module.${name}`)];
  const near = didYouMean(
    keyless,
    names.map((name) => inModule(tree.path, name)),
  );
  return error("Invalid override target", `The configuration has no ${keyless}.${near}`, range);
}

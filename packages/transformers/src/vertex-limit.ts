import type { Config } from "@tfwalk/core/config/model";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { limitExceeded } from "@tfwalk/hcl/limits";

/** Counts the declarations, so that a graph far past the limit is refused before any of it is built. */
export function checkVertexLimit({ modules, limits }: Config): Diagnostic | undefined {
  let count = 0;
  for (const { module, caller, path } of modules.values()) {
    count += module.resources.size + module.locals.size + module.outputs.size;
    count += 2 * (module.variables.size + module.checks.size + module.moduleCalls.size);
    if (count > limits.vertices) {
      const what = `The graph, at ${path === "" ? "the root module" : path},`;
      return limitExceeded("vertices", limits.vertices, what).at(caller?.call.range);
    }
  }
  return undefined;
}

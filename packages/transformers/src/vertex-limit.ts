import type { Config } from "@tfwalk/core/config/model";
import { ownVertices } from "@tfwalk/core/config/modules/folders";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { limitExceeded } from "@tfwalk/hcl/limits";

/** Counts the declarations, so that a graph far past the limit is refused before any of it is built. */
export function checkVertexLimit({ modules, limits }: Config): Diagnostic | undefined {
  let count = 0;
  for (const { module, caller, path } of modules.values()) {
    count += ownVertices(module);
    if (count > limits.vertices) {
      const what = `The graph, at ${path === "" ? "the root module" : path},`;
      return limitExceeded("vertices", limits.vertices, what).at(caller?.call.range);
    }
  }
  return undefined;
}

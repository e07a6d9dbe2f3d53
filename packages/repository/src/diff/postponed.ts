import { inModule } from "@tfwalk/core/addresses/instance";
import type { ModuleTree } from "@tfwalk/core/config/model";
import { stepName } from "@tfwalk/core/decoding/names";
import { targetsOf, type Digraph, type Vertex } from "@tfwalk/core/graph/digraph";
import { foldBelow } from "@tfwalk/core/graph/fold";
import type { GraphNode } from "@tfwalk/core/nodes/capabilities";
import { formatWithAnyKey } from "../symbolic/instances";
import type { ResourceEntry } from "../symbolic/side";

/** Finds the changes that put off the read of a data source until the apply. Note changes in the order of the walk. */
export class PostponedReads {
  readonly #graph: Digraph<GraphNode> | undefined;
  /** By the address of a managed block, and of each module around it: an instance there that changes. */
  readonly #within = new Map<string, string>();
  /** The same by block, and then by the instance of its module. */
  readonly #byModule = new Map<string, Map<string, string>>();
  readonly #upstream = new Map<Vertex<GraphNode>, string | undefined>();

  constructor(graph: Digraph<GraphNode> | undefined) {
    this.#graph = graph;
  }

  noteChange(name: string, block: string, { tree, steps }: ResourceEntry["frame"]): void {
    for (const place of [block, ...pathsAround(tree)]) if (!this.#within.has(place)) this.#within.set(place, name);
    const modules = this.#byModule.get(block) ?? new Map<string, string>();
    const module = formatWithAnyKey({ module: steps });
    if (!modules.has(module)) this.#byModule.set(block, modules.set(module, name));
  }

  /**
   * Counts `depends_on`, its own and that of each module around it, and the resources that it refers to directly. With
   * conditions, it counts all that it waits for.
   */
  behind(block: string, { resource, frame }: ResourceEntry): string[] {
    if (this.#within.size === 0) return [];
    const lists = [{ path: frame.tree.path, uses: resource.dependsOn }];
    for (let { caller } = frame.tree; caller !== undefined; caller = caller.tree.caller)
      lists.push({ path: caller.tree.path, uses: caller.call.dependsOn });
    const named = lists.flatMap(({ path, uses }) =>
      uses.map((use) => this.#within.get(inModule(path, `${use.name}.${stepName(use, 0) ?? ""}`))),
    );

    const vertex = this.#graph?.get(`${block} (expand)`);
    const module = formatWithAnyKey({ module: frame.steps });
    const hasConditions = resource.preconditions.length + resource.postconditions.length > 0;
    const read = (vertex === undefined ? [] : targetsOf(vertex)).map((target) =>
      hasConditions ? this.#changeUpstream(target) : this.#byModule.get(target.value.address)?.get(module),
    );
    return [...named, ...read].filter((name) => name !== undefined);
  }

  #changeUpstream(start: Vertex<GraphNode>): string | undefined {
    return foldBelow(start, this.#upstream, targetsOf, ({ value }, below) => {
      const own = value.kind === "resource" ? this.#within.get(value.address) : undefined;
      return own ?? below.find((name) => name !== undefined);
    });
  }
}

function pathsAround({ path, caller }: ModuleTree): string[] {
  return caller === undefined ? [] : [path, ...pathsAround(caller.tree)];
}

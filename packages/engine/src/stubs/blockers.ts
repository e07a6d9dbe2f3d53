import { inModule } from "@tfwalk/core/addresses/instance";
import { formatResource } from "@tfwalk/core/addresses/resource";
import { declarationsOf, expressionsOf } from "@tfwalk/core/config/expressions";
import type { Config, Repetition } from "@tfwalk/core/config/model";
import type { Expansion } from "@tfwalk/core/evaluation/expansion";
import type { InstanceScope } from "@tfwalk/core/evaluation/instance-scope";
import { describeOrigin } from "@tfwalk/core/evaluation/unknowns";
import { followRepetition } from "@tfwalk/core/explain/block-sources";
import { follow } from "@tfwalk/core/explain/follow";
import type { Source } from "@tfwalk/core/explain/source";
import type { Traced, Tracer } from "@tfwalk/core/explain/tracer";
import type { Walk } from "@tfwalk/core/walk/walk";
import { walk as visit } from "@tfwalk/hcl/syntax/walk";

/** A resource or a module call whose instances are unknown, in one instance of its module. */
export interface Blocked {
  /** Without keys. */
  readonly address: string;
  /** The unknowns that it waits for. */
  readonly sources: readonly Source[];
  /** Why, for where there is no source. */
  readonly cause: string;
}

export function findBlocked(config: Config, walk: Walk, tracer: Tracer): Blocked[] {
  const blocked: Blocked[] = [];
  for (const scope of scopesOf(config, walk)) {
    const { tree, resources, calls } = scope.instance;
    const add = (name: string, repetition: Repetition | undefined, expansion: Expansion | undefined): void => {
      if (repetition === undefined || expansion?.kind !== "deferred") return;
      const read = tracer.read((frameIn) => followRepetition(repetition, frameIn(scope)));
      const sources = tracer.firstUnknowns(read).map(({ source }) => source);
      blocked.push({ address: inModule(tree.path, name), sources, cause: describeOrigin(expansion.origin) });
    };
    for (const resource of tree.module.resources.values())
      add(formatResource(resource.address), resource.repetition, resources.get(resource)?.expansion);
    for (const { name, repetition } of tree.module.moduleCalls.values())
      add(`module.${name}`, repetition, calls.get(name)?.expansion);
  }
  return blocked;
}

/** Every unknown that a mock could give and that any expression reads. A stub for an object must have all these parts. */
export function findMockableReads(config: Config, walk: Walk, tracer: Tracer): Source[] {
  const reached = new Set<Traced>();
  for (const scope of scopesOf(config, walk)) {
    const held = declarationsOf(scope.instance.tree.module).flatMap(expressionsOf);
    const read = tracer.read((frameIn) => {
      for (const { syntax, use } of held) {
        if (use === "load") continue;
        visit(syntax, {
          expression(expression) {
            follow(expression, [], frameIn(scope));
            return false;
          },
        });
      }
    });
    for (const traced of read) reached.add(traced);
  }
  return tracer.firstUnknowns([...reached]).map(({ source }) => source);
}

function scopesOf(config: Config, walk: Walk): InstanceScope[] {
  return [...config.modules.values()].flatMap((tree) => walk.parts.scopes.realOf(tree));
}

import type { DeclaredSubject } from "@tfwalk/core/addresses/reference";
import type { Config, Declaration, Module } from "@tfwalk/core/config/model";
import type { DraftVertex } from "@tfwalk/core/graph/draft";
import { isReferenceable, namedBy } from "@tfwalk/core/nodes/capabilities";
import { perObject } from "@tfwalk/core/per-object";

/** The vertices that one name stands for. Most names have only one. */
export interface Targets {
  readonly first: DraftVertex;
  others: DraftVertex[] | undefined;
  /** What the first stands for, where that is in the configuration. */
  readonly declaration: Declaration | undefined;
}

type ByName = Map<string, number>;

/** Numbers the names of a module, once for all its calls. Building and hashing a whole address would cost more. */
class Slots {
  private readonly locals: ByName = new Map();
  private readonly variables: ByName = new Map();
  private readonly modules: ByName = new Map();
  /** By the type. */
  private readonly resources = new Map<string, ByName>();
  /** By the name of the module call. */
  private readonly outputs = new Map<string, ByName>();
  private readonly symbols: ByName = new Map();
  private count = 0;

  /** Gives a name that has no slot yet the next one, if `adds` says so. */
  of(subject: DeclaredSubject, adds: boolean): number | undefined {
    const names = this.namesLike(subject);
    const name = subject.kind === "resource" ? subject.resource.name : subject.name;
    const slot = names.get(name);
    if (slot !== undefined || !adds) return slot;
    names.set(name, this.count);
    return this.count++;
  }

  private namesLike(subject: DeclaredSubject): ByName {
    switch (subject.kind) {
      case "local":
        return this.locals;
      case "variable":
        return this.variables;
      case "resource": {
        const { mode, type } = subject.resource;
        return groupIn(this.resources, mode === "managed" ? type : `${mode} ${type}`);
      }
      case "module-output":
        return groupIn(this.outputs, subject.module);
      case "module":
        return this.modules;
      case "symbols":
        return this.symbols;
    }
  }
}

function groupIn(groups: Map<string, ByName>, key: string): ByName {
  let group = groups.get(key);
  if (group === undefined) groups.set(key, (group = new Map<string, number>()));
  return group;
}

/** The vertices that the names in one call of a module stand for. */
export class Declarations {
  private readonly slots: Slots;
  private readonly targets: (Targets | undefined)[] = [];

  constructor(slots: Slots) {
    this.slots = slots;
  }

  add(subject: DeclaredSubject, vertex: DraftVertex): void {
    const slot = this.slots.of(subject, true) as number;
    const known = this.targets[slot];
    if (known === undefined)
      this.targets[slot] = { first: vertex, others: undefined, declaration: namedBy(vertex.value) };
    else if (known.others === undefined) known.others = [vertex];
    else known.others.push(vertex);
  }

  find(subject: DeclaredSubject): Targets | undefined {
    const slot = this.slots.of(subject, false);
    return slot === undefined ? undefined : this.targets[slot];
  }
}

/** By the path of each module. */
export function indexDeclarations(vertices: readonly DraftVertex[], config: Config): ReadonlyMap<string, Declarations> {
  const slotsOf = perObject<Module, Slots>(() => new Slots());
  const slotsAt = (path: string): Slots => {
    const tree = config.modules.get(path);
    return tree === undefined ? new Slots() : slotsOf(tree.module);
  };

  const byModule = new Map<string, Declarations>();
  vertices.forEach((vertex) => {
    const node = vertex.value;
    if (!isReferenceable(node)) return;
    const { referencedIn } = node;
    let declarations = byModule.get(referencedIn);
    if (declarations === undefined)
      byModule.set(referencedIn, (declarations = new Declarations(slotsAt(referencedIn))));
    const subjects = node.referencedAs();
    for (let at = 0; at < subjects.length; at++) {
      const subject = subjects[at];
      if (subject !== undefined && subject.kind !== "function") declarations.add(subject, vertex);
    }
  });
  return byModule;
}

import type { DeclaredSubject } from "@tfwalk/core/addresses/reference";
import type { Declaration } from "@tfwalk/core/config/model";
import type { DraftVertex } from "@tfwalk/core/graph/draft";
import { isReferenceable, namedBy } from "@tfwalk/core/nodes/capabilities";

/** The vertices that one name stands for. Most names have only one. */
export interface Targets {
  readonly first: DraftVertex;
  others: DraftVertex[] | undefined;
  /** What the first stands for, where that is in the configuration. */
  readonly declaration: Declaration | undefined;
}

type ByName = Map<string, Targets>;

/** The vertices that the names of one module stand for. Building and hashing a whole address would cost more. */
export class Declarations {
  private readonly locals: ByName = new Map();
  private readonly variables: ByName = new Map();
  /** By `groupOf`. */
  private readonly groups = new Map<string, ByName>();

  add(subject: DeclaredSubject, vertex: DraftVertex): void {
    let byName = this.tableOf(subject);
    if (byName === undefined) this.groups.set(groupOf(subject), (byName = new Map<string, Targets>()));
    const name = nameOf(subject);
    const known = byName.get(name);
    if (known !== undefined) (known.others ??= []).push(vertex);
    else byName.set(name, { first: vertex, others: undefined, declaration: namedBy(vertex.value) });
  }

  find(subject: DeclaredSubject): Targets | undefined {
    return this.tableOf(subject)?.get(nameOf(subject));
  }

  private tableOf(subject: DeclaredSubject): ByName | undefined {
    if (subject.kind === "local") return this.locals;
    return subject.kind === "variable" ? this.variables : this.groups.get(groupOf(subject));
  }
}

/** By the path of each module. */
export function indexDeclarations(vertices: readonly DraftVertex[]): ReadonlyMap<string, Declarations> {
  const byModule = new Map<string, Declarations>();
  vertices.forEach((vertex) => {
    const node = vertex.value;
    if (!isReferenceable(node)) return;
    const { referencedIn } = node;
    let declarations = byModule.get(referencedIn);
    if (declarations === undefined) byModule.set(referencedIn, (declarations = new Declarations()));
    const subjects = node.referencedAs();
    for (let at = 0; at < subjects.length; at++) {
      const subject = subjects[at];
      if (subject !== undefined && subject.kind !== "function") declarations.add(subject, vertex);
    }
  });
  return byModule;
}

/** No resource type has a space, so no other group can equal one. */
function groupOf(subject: DeclaredSubject): string {
  if (subject.kind === "module-output") return `output ${subject.module}`;
  if (subject.kind !== "resource") return subject.kind === "module" ? " module" : " symbols";
  const { mode, type } = subject.resource;
  return mode === "managed" ? type : `${mode} ${type}`;
}

function nameOf(subject: DeclaredSubject): string {
  return subject.kind === "resource" ? subject.resource.name : subject.name;
}

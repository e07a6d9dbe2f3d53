import type { DeclaredSubject } from "@tfwalk/core/addresses/reference";
import type { DraftVertex } from "@tfwalk/core/graph/draft";
import { appendTo } from "@tfwalk/core/lists";
import { isReferenceable } from "@tfwalk/core/nodes/capabilities";

type ByName = Map<string, DraftVertex[]>;

/** The vertices that the names of one module stand for. Building and hashing a whole address would cost more. */
export class Declarations {
  private readonly locals: ByName = new Map();
  private readonly variables: ByName = new Map();
  /** By `groupOf`. */
  private readonly others = new Map<string, ByName>();

  add(subject: DeclaredSubject, vertex: DraftVertex): void {
    if (subject.kind === "local") appendTo(this.locals, subject.name, vertex);
    else if (subject.kind === "variable") appendTo(this.variables, subject.name, vertex);
    else {
      const group = groupOf(subject);
      let byName = this.others.get(group);
      if (byName === undefined) this.others.set(group, (byName = new Map<string, DraftVertex[]>()));
      appendTo(byName, nameOf(subject), vertex);
    }
  }

  find(subject: DeclaredSubject): readonly DraftVertex[] | undefined {
    if (subject.kind === "local") return this.locals.get(subject.name);
    if (subject.kind === "variable") return this.variables.get(subject.name);
    return this.others.get(groupOf(subject))?.get(nameOf(subject));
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

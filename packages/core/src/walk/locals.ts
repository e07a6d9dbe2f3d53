import type { Local, ModuleTree } from "../config/model";
import type { Scopes } from "../evaluation/scopes";
import type { Work } from "../nodes/capabilities";
import type { LocalService } from "../nodes/local";

export class Locals implements LocalService {
  readonly #scopes: Scopes;

  constructor(scopes: Scopes) {
    this.#scopes = scopes;
  }

  evaluate(tree: ModuleTree, { name, value: written }: Local): Work {
    return this.#scopes.inEachInstance(tree, (scope) => {
      const { value, diagnostics } = scope.evaluateArgument(written);
      scope.instance.locals.set(name, value);
      return diagnostics;
    });
  }
}

import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Value } from "@tfwalk/hcl/values/value";
import { CallInstances } from "../evaluation/call-instances";
import type { Expanded, Expander } from "../evaluation/expander";
import { iterationsOf } from "../evaluation/expansion";
import { ModuleInstance } from "../evaluation/module-instance";
import type { Scopes } from "../evaluation/scopes";
import type { Mocks } from "../mocks/mocks";
import type { Work } from "../nodes/capabilities";
import type { CalledTree, ModuleService } from "../nodes/module";
import { andThen } from "../promises";

/** Makes the instances of module calls. */
export class Modules implements ModuleService {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  expand(child: CalledTree): Work {
    const { tree, call } = child.caller;
    const block = { name: `module.${call.name}`, repetition: call.repetition, range: call.range };
    return andThen(this.#parts.expander.expand(tree, block), (expanded) => this.#instantiate(child, expanded));
  }

  #instantiate(child: CalledTree, { expansions, diagnostics }: Expanded): readonly Diagnostic[] {
    const { scopes, mocks } = this.#parts;
    for (const { scope, expansion } of expansions) {
      const instances = iterationsOf(expansion).map(
        (iteration) => new ModuleInstance(child, scope.instance, iteration),
      );
      const mocked = new Map<ModuleInstance, ReadonlyMap<string, Value>>();
      for (const instance of instances) {
        const outputs = mocks.outputsFor(instance.steps);
        if (outputs === undefined) scopes.add(instance);
        else mocked.set(instance, outputs);
      }
      scope.instance.calls.set(child.caller.call.name, new CallInstances(expansion, instances, mocked));
    }
    return diagnostics;
  }
}

interface Parts {
  readonly scopes: Scopes;
  readonly expander: Expander;
  readonly mocks: Mocks;
}

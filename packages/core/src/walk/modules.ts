import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Value } from "@tfwalk/hcl/values/value";
import { CallInstances } from "../evaluation/call-instances";
import type { Expander } from "../evaluation/expander";
import { iterationsOf } from "../evaluation/expansion";
import { ModuleInstance } from "../evaluation/module-instance";
import type { Scopes } from "../evaluation/scopes";
import type { Mocks } from "../mocks/mocks";
import type { CalledTree, ModuleService } from "../nodes/module";

/** Makes the instances of module calls. */
export class Modules implements ModuleService {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async expand(child: CalledTree): Promise<readonly Diagnostic[]> {
    const { scopes, expander, mocks } = this.#parts;
    const { tree, call } = child.caller;
    const block = { name: `module.${call.name}`, repetition: call.repetition, range: call.range };
    const { expansions, diagnostics } = await expander.expand(tree, block);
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
      scope.instance.calls.set(call.name, new CallInstances(expansion, instances, mocked));
    }
    return diagnostics;
  }
}

interface Parts {
  readonly scopes: Scopes;
  readonly expander: Expander;
  readonly mocks: Mocks;
}

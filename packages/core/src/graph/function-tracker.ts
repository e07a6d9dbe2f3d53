import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Expression } from "@tfwalk/hcl/syntax/ast";
import type { SuppliedFunctionName } from "../addresses/function";
import { inModule } from "../addresses/instance";
import { formatProviderReference } from "../addresses/provider";
import type { ModuleTree } from "../config/model";
import type { ProviderNode } from "../nodes/provider";

/** The configuration that a module means by one of its provider names. */
export interface ProviderBinding {
  readonly node: ProviderNode;
  /** Under `for_each`: the key in the `providers` map of the call to `child`, which picks the instance. */
  readonly instanceKey?: { readonly child: ModuleTree; readonly expression: Expression } | undefined;
}

export interface TrackedCall {
  /** The path of the module where the call is written. */
  readonly module: string;
  readonly name: SuppliedFunctionName;
  readonly binding: ProviderBinding;
  /** The vertex that holds the call. */
  readonly caller: string;
  readonly range: Range;
}

/** Which configuration supplies each call. It is filled while edges are added, and read by scopes during the walk. */
export class ProviderFunctionTracker {
  readonly #bindings = new Map<string, ProviderBinding>();
  #calls: TrackedCall[] = [];

  bind(module: string, name: SuppliedFunctionName, binding: ProviderBinding): void {
    this.#bindings.set(keyOf(module, name), binding);
  }

  record(call: TrackedCall): void {
    this.#calls.push(call);
  }

  /** Forgets the calls of vertices that have left the graph. */
  retainCallers(remains: (caller: string) => boolean): void {
    this.#calls = this.#calls.filter(({ caller }) => remains(caller));
  }

  find(module: string, name: SuppliedFunctionName): ProviderBinding | undefined {
    return this.#bindings.get(keyOf(module, name));
  }

  get calls(): readonly TrackedCall[] {
    return this.#calls;
  }
}

function keyOf(module: string, name: SuppliedFunctionName): string {
  if (name.kind === "symbols") return inModule(module, `symbols::${name.library}`);
  return inModule(module, formatProviderReference({ name: name.provider, alias: name.alias }));
}

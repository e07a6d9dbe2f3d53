import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { ModuleTree } from "../config/model";
import { appendTo } from "../lists";
import { LONE } from "./expansion";
import { mergeInstanceDiagnostics } from "./instance-diagnostics";
import { InstanceScope, type ScopeSetting } from "./instance-scope";
import { ModuleInstance } from "./module-instance";
import type { Passes } from "./passes";

/** The scope of every module instance that the walk has made so far. */
export class Scopes {
  readonly root: InstanceScope;
  readonly #setting: ScopeSetting;
  readonly #passes: Passes;
  readonly #byTree = new Map<ModuleTree, InstanceScope[]>();
  readonly #standIns = new Map<ModuleTree, InstanceScope>();

  constructor(setting: ScopeSetting, passes: Passes) {
    this.#setting = setting;
    this.#passes = passes;
    this.root = this.add(new ModuleInstance(setting.config.root, undefined));
  }

  add(instance: ModuleInstance): InstanceScope {
    const scope = new InstanceScope(this.#setting, instance);
    appendTo(this.#byTree, instance.tree, scope);
    return scope;
  }

  /** Never a stand-in. */
  realOf(tree: ModuleTree): readonly InstanceScope[] {
    return this.#byTree.get(tree) ?? [];
  }

  /** A module with no instances gets its stand-in, so that its mistakes still show, as in `tofu validate`. */
  of(tree: ModuleTree): readonly InstanceScope[] {
    return this.#byTree.get(tree) ?? [this.standIn(tree)];
  }

  standIn(tree: ModuleTree): InstanceScope {
    let scope = this.#standIns.get(tree);
    if (scope === undefined) {
      const parent = tree.caller === undefined ? undefined : this.standIn(tree.caller.tree).instance;
      scope = new InstanceScope(this.#setting, new ModuleInstance(tree, parent, LONE, true));
      this.#standIns.set(tree, scope);
    }
    return scope;
  }

  mapInstances<Result>(tree: ModuleTree, pass: (scope: InstanceScope) => Result): Result[] | Promise<Result[]> {
    return this.#passes.map(this.of(tree), pass);
  }

  inEachInstance(
    tree: ModuleTree,
    pass: (scope: InstanceScope) => readonly Diagnostic[],
  ): readonly Diagnostic[] | Promise<readonly Diagnostic[]> {
    const scopes = this.of(tree);
    const found = this.#passes.map(scopes, pass);
    return Array.isArray(found) ? merged(found, scopes) : found.then((later) => merged(later, scopes));
  }
}

function merged(found: readonly (readonly Diagnostic[])[], scopes: readonly InstanceScope[]): readonly Diagnostic[] {
  if (found.length === 1 && found[0]?.length === 0) return found[0];
  const results = found.map((diagnostics, at) => ({ diagnostics, address: scopes[at]?.instance.address ?? "" }));
  return mergeInstanceDiagnostics(results, ({ address }) => address);
}

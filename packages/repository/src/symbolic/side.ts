import type { InstanceAddress, ResourceInstanceAddress } from "@tfwalk/core/addresses/instance";
import { environmentOf } from "@tfwalk/core/config/context";
import type { Config, ModuleTree, Resource } from "@tfwalk/core/config/model";
import type { Step } from "@tfwalk/core/evaluation/step";
import { appendTo } from "@tfwalk/core/lists";
import type { PlanOptions } from "@tfwalk/engine/options";
import { startWalk, type StartedWalk } from "@tfwalk/engine/start-walk";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { basicScope } from "@tfwalk/hcl/eval/basic-scope";
import { formatWithAnyKey, type Repeated } from "./instances";
import { ModuleFrame, type Revised } from "./module-frame";
import { secretVariableMarker } from "./secret-variables";

/** One instance of a resource or a data source, or all those of a block whose instances cannot be listed. */
export interface ResourceEntry {
  readonly address: ResourceInstanceAddress;
  readonly frame: ModuleFrame;
  readonly resource: Resource;
  readonly instance: Repeated;
}

/** One revision of a root module, walked. Whoever starts it must close it. */
export interface Walked {
  readonly config: Config;
  readonly started: StartedWalk;
  /** The vertices, each after those that it waits for. */
  readonly steps: readonly Step[];
  readonly diagnostics: readonly Diagnostic[];
  readonly fingerprintOf: Revised["fingerprintOf"];
  readonly markVariable: Revised["markVariable"];
}

/** `other` is the revision that it is compared with. */
export async function walkForComparing(
  config: Config,
  options: PlanOptions,
  fingerprintOf: Revised["fingerprintOf"],
  other: Config,
): Promise<Walked> {
  const markVariable = options.showSensitive === true ? undefined : secretVariableMarker(other);
  const started = await startWalk(config, {
    unknownVariables: true,
    ...options,
    showValues: true,
    hasUnreadState: true,
    markVariable,
  });
  const finished = started.walk?.finish();
  return {
    config,
    started,
    steps: finished?.steps ?? [],
    diagnostics: [...started.diagnostics, ...(finished?.diagnostics ?? [])],
    fingerprintOf,
    markVariable,
  };
}

/** The instances of one revision, whose unknown values have terms. */
export class Side {
  readonly walked: Walked;
  readonly root: ModuleFrame;
  /** By the path of their module, with no keys. */
  readonly frames = new Map<string, ModuleFrame[]>();
  readonly resources: ResourceEntry[] = [];

  /** `moves` gives the later address of an instance, by its printed address here. */
  constructor(walked: Walked, moves: ReadonlyMap<string, InstanceAddress>) {
    const { config, started, fingerprintOf, markVariable } = walked;
    const scopes = started.walk?.parts.scopes;
    const builtins = basicScope(
      environmentOf(config, () => undefined),
      new Map(),
    );
    const revised: Revised = {
      config,
      fingerprintOf,
      markVariable,
      scopeOf: (tree, instance) => (instance ? scopes?.root.within(instance) : scopes?.standIn(tree)) ?? builtins,
      moved: (address) => (moves.size === 0 ? address : (moves.get(formatWithAnyKey(address)) ?? address)),
    };
    this.walked = walked;
    this.root = new ModuleFrame(revised, config.root, scopes?.root.instance);
    this.frames.set("", [this.root]);
    this.#evaluateInOrder();
    const pending = [this.root];
    for (const frame of pending) {
      if (frame.isOpaque) continue;
      for (const call of frame.tree.module.moduleCalls.values())
        for (const child of frame.childrenOf(call)) pending.push(child);
      for (const resource of frame.tree.module.resources.values()) {
        if (resource.address.mode === "ephemeral" || resource.check !== undefined) continue;
        for (const instance of frame.repetitionsOf(resource).instances) {
          this.resources.push({
            address: { module: frame.steps, resource: { ...resource.address, key: instance.key } },
            frame,
            resource,
            instance,
          });
        }
      }
    }
    this.frames.clear();
    for (const frame of pending) appendTo(this.frames, frame.tree.path, frame);
  }

  /** Each value is computed when it is first needed, so a long chain of unknown locals is computed from its start. */
  #evaluateInOrder(): void {
    const { steps, config } = this.walked;
    if ((steps.at(-1)?.wave ?? 0) < DEEP) return;
    for (const { kind, address, module } of steps) {
      const tree = config.modules.get(module);
      const name = module === "" ? address : address.slice(module.length + 1);
      const member = name.slice(name.indexOf(".") + 1);
      for (const frame of tree && ["local", "variable", "output", "data"].includes(kind) ? this.#framesOf(tree) : []) {
        if (kind === "local") frame.local(member);
        else if (kind === "variable") frame.variable(member);
        else if (kind === "output") frame.output(member);
        else frame.resource(name);
      }
    }
  }

  #framesOf({ path, caller }: ModuleTree): ModuleFrame[] {
    const frames =
      this.frames.get(path) ??
      (caller ? this.#framesOf(caller.tree).flatMap((frame) => frame.childrenOf(caller.call)) : []);
    this.frames.set(path, frames);
    return frames;
  }
}

/** The number of waves from which computing on demand could overflow the stack. */
const DEEP = 150;

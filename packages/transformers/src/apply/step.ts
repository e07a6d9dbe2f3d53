import { formatDeclaration } from "@tfwalk/core/addresses/instance";
import type { Change } from "@tfwalk/core/changes/change";
import type { Draft, DraftVertex } from "@tfwalk/core/graph/draft";
import type { ApplyOperation } from "@tfwalk/core/graph/operation";
import type { Delay, Dependencies } from "@tfwalk/core/nodes/capabilities";
import { providerRequestFor } from "@tfwalk/core/nodes/orphan";
import { DestroyNode, ForgetNode, InstanceStepNode, type StepBlock } from "@tfwalk/core/nodes/step";
import { placementOf } from "@tfwalk/core/state/placement";
import type { StoredInstance } from "@tfwalk/core/state/state";
import { StateIndex } from "@tfwalk/core/state/state-index";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { formatPlace } from "@tfwalk/hcl/diagnostics/range";
import type { StandardTransformer } from "../standard";

const NEW_OBJECT: Dependencies = { stored: [], configured: "declared" };
const NO_DEPENDENCIES: Dependencies = { stored: [], configured: "none" };

/** Adds a vertex for each step of the plan's changes: two for a replacement, and none for most that change nothing. */
export class StepTransformer implements StandardTransformer {
  readonly name = "StepTransformer";
  readonly #operation: ApplyOperation;

  constructor(operation: ApplyOperation) {
    this.#operation = operation;
  }

  transform(draft: Draft): readonly Diagnostic[] {
    const state = new StateIndex(draft.inputs.state);
    for (const change of this.#operation.changes) {
      const { action, address, name } = change;
      // As in OpenTofu, a deposed object is ordered by the dependencies of its instance's current one.
      const stored = address.resource.mode === "managed" ? state.at(name) : undefined;
      const dependencies = stored && dependenciesOf(stored);
      const creator = needsCreator(change) ? addCreator(draft, change, dependencies ?? NEW_OBJECT) : undefined;
      if (action !== "delete" && action !== "replace" && action !== "forget") continue;
      const provider = providerRequestFor(change, placementOf(address, draft.config));
      const removing = { provider, dependencies: dependencies ?? NO_DEPENDENCIES };
      if (action === "delete" || (action === "replace" && change.forgets !== true)) {
        draft.addVertex(new DestroyNode(change, removing, this.#delayOf(change, stored)));
        continue;
      }
      const forgetter = draft.addVertex(new ForgetNode(change, removing));
      const note = `${name} has destroy = false, so its old object leaves the state before the new one is created.`;
      if (creator !== undefined)
        draft.graph.connect(creator, forgetter, { kind: "replace", range: change.resource?.range, note });
    }
    return [];
  }

  #delayOf(change: Change, stored: StoredInstance | undefined): Delay | undefined {
    const { deposed, action, createsFirst, name, address } = change;
    if (deposed !== undefined) {
      return { cause: `that object of ${name} is deposed, and a deposed object is destroyed last`, range: undefined };
    }
    if (action === "replace" ? !createsFirst : stored?.createBeforeDestroy !== true) return undefined;
    const block = formatDeclaration(address);
    const source = action === "replace" ? this.#operation.createFirst.get(block) : undefined;
    if (source === undefined) {
      const record = action === "replace" ? "plan says that" : "state remembers that";
      return { cause: `the ${record} ${name} has create_before_destroy`, range: undefined };
    }
    const holder = source.address === block ? block : `${source.address}, which needs ${block},`;
    const place = source.range === undefined ? "" : ` at ${formatPlace(source.range)}`;
    return { cause: `${holder} has create_before_destroy${place}`, range: source.range };
  }
}

function dependenciesOf({ dependencies, dependsAsConfigured }: StoredInstance): Dependencies {
  return { stored: dependencies, configured: dependsAsConfigured ? "declared-and-removed" : "none" };
}

/** An instance that does not change still has its conditions tested, unless it is a data source that was read already. */
function needsCreator({ action, resource, address }: Change): boolean {
  if (action !== "no-op") return action !== "delete" && action !== "forget";
  const conditions = resource === undefined ? 0 : resource.preconditions.length + resource.postconditions.length;
  return conditions > 0 && address.resource.mode === "managed";
}

function addCreator(draft: Draft, change: Change, dependencies: Dependencies): DraftVertex {
  const block = draft.vertexOf(`${formatDeclaration(change.address)} (expand)`);
  const step = draft.addVertex(new InstanceStepNode(change, block.value as StepBlock, dependencies));
  // OpenTofu makes this edge only outside repeated modules, except for an ephemeral resource.
  if (change.action !== "open" && change.address.module.some(({ key }) => key !== undefined)) return step;
  const note = "An instance waits until the instances of its block are counted.";
  draft.graph.connect(step, block, { kind: "instance", range: block.value.range, note });
  return step;
}

import type { ModuleTree } from "@tfwalk/core/config/model";
import type { Draft } from "@tfwalk/core/graph/draft";
import { CheckOrderTransformer } from "./apply/check-order";
import { DestroyOrderTransformer } from "./apply/destroy-order";
import { PruneUnusedTransformer } from "./apply/prune-unused";
import { StepTransformer } from "./apply/step";
import { DeprecationTransformer } from "./checks/deprecation";
import { RefactoringCheckTransformer } from "./checks/refactoring-check";
import { ReferenceCheckTransformer } from "./checks/reference-check";
import { CloseEphemeralTransformer } from "./edges/close-ephemeral";
import { ModuleExpansionTransformer } from "./edges/module-expansion";
import { ReferenceTransformer } from "./edges/reference";
import { RootTransformer } from "./edges/root";
import { TargetingTransformer } from "./edges/targeting";
import { ActionTransformer } from "./nodes/action";
import { CheckTransformer } from "./nodes/check";
import { LocalTransformer } from "./nodes/local";
import { ModuleTransformer } from "./nodes/module";
import { OpaqueModuleTransformer } from "./nodes/opaque-module";
import { OrphanTransformer } from "./nodes/orphan";
import { OutputTransformer } from "./nodes/output";
import { RemovedDeclarationTransformer } from "./nodes/removed-declaration";
import { ResourceTransformer } from "./nodes/resource";
import { VariableTransformer } from "./nodes/variable";
import { CloseProviderTransformer } from "./providers/close";
import { OfferTransformer } from "./providers/offers";
import { ProviderTransformer } from "./providers/provider";
import { ProviderFunctionTransformer } from "./providers/provider-function";
import { PruneProviderTransformer } from "./providers/prune";
import { ProviderResolver } from "./providers/resolver";
import { ResourceProviderTransformer } from "./providers/resource-provider";
import type { Selection } from "./selection";
import type { StandardTransformer } from "./standard";

/** Transformers from outside run after the first list, or after the second. */
export interface Pipeline {
  readonly declaring: readonly StandardTransformer[];
  readonly referring: readonly StandardTransformer[];
  readonly finishing: readonly StandardTransformer[];
}

/** The only place that knows the order. */
export function pipelineFor(draft: Draft, selection: Selection, offering?: Iterable<ModuleTree>): Pipeline {
  const providers = new ProviderResolver(draft);
  const { operation } = draft.inputs;
  const isPlan = operation.kind === "plan";
  return {
    declaring: [
      new VariableTransformer(),
      new LocalTransformer(),
      new ResourceTransformer(),
      isPlan ? new OrphanTransformer() : new StepTransformer(operation),
      new CheckTransformer(), // after resources: a check's own data source is one
      new ModuleTransformer(),
      new OutputTransformer(),
      new RemovedDeclarationTransformer(),
      new ProviderTransformer(providers),
      new ResourceProviderTransformer(providers),
      ...(isPlan ? [new ActionTransformer(providers)] : []),
      ...(offering === undefined ? [] : [new OfferTransformer(offering)]),
    ],
    referring: [
      new OpaqueModuleTransformer(providers), // first: it needs every reference, and its vertices need their edges
      new ReferenceTransformer(),
      new ProviderFunctionTransformer(providers),
    ],
    finishing: [
      new PruneProviderTransformer(), // after function edges: one call is enough to keep a provider
      new ModuleExpansionTransformer(), // after pruning: a module's (close) waits for its providers, used or not
      ...(isPlan
        ? [new ReferenceCheckTransformer(), new RefactoringCheckTransformer(), new DeprecationTransformer()]
        : [
            new CheckOrderTransformer(),
            new DestroyOrderTransformer(operation), // after every other need: it avoids some cycles with them
            new PruneUnusedTransformer(operation),
          ]),
      new TargetingTransformer(selection), // after the last edge that stands for a need, and before those of closing
      new CloseEphemeralTransformer(),
      new CloseProviderTransformer(), // after ephemeral resources: closing one takes its provider
      new RootTransformer(),
    ],
  };
}

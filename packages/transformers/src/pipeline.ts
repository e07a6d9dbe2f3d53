import type { Draft } from "@tfwalk/core/graph/draft";
import { DeprecationTransformer } from "./checks/deprecation";
import { RefactoringCheckTransformer } from "./checks/refactoring-check";
import { ReferenceCheckTransformer } from "./checks/reference-check";
import { CloseEphemeralTransformer } from "./edges/close-ephemeral";
import { ModuleExpansionTransformer } from "./edges/module-expansion";
import { ReferenceTransformer } from "./edges/reference";
import { RootTransformer } from "./edges/root";
import { TargetingTransformer } from "./edges/targeting";
import { CheckTransformer } from "./nodes/check";
import { LocalTransformer } from "./nodes/local";
import { ModuleTransformer } from "./nodes/module";
import { OpaqueModuleTransformer } from "./nodes/opaque-module";
import { OutputTransformer } from "./nodes/output";
import { ResourceTransformer } from "./nodes/resource";
import { VariableTransformer } from "./nodes/variable";
import { CloseProviderTransformer } from "./providers/close";
import { ProviderTransformer } from "./providers/provider";
import { ProviderFunctionTransformer } from "./providers/provider-function";
import { PruneProviderTransformer } from "./providers/prune";
import { ProviderResolver } from "./providers/resolver";
import { ResourceProviderTransformer } from "./providers/resource-provider";
import type { Selection } from "./selection";
import type { StandardTransformer } from "./standard";

/** Transformers from outside run between the two lists. */
export interface Pipeline {
  readonly declaring: readonly StandardTransformer[];
  readonly connecting: readonly StandardTransformer[];
}

/** The only place that knows the order. */
export function standardPipeline(draft: Draft, selection: Selection): Pipeline {
  const providers = new ProviderResolver(draft);
  return {
    declaring: [
      new VariableTransformer(),
      new LocalTransformer(),
      new ResourceTransformer(),
      new CheckTransformer(), // after resources: a check's own data source is one
      new ModuleTransformer(),
      new OutputTransformer(),
      new ProviderTransformer(providers),
      new ResourceProviderTransformer(providers),
    ],
    connecting: [
      new OpaqueModuleTransformer(providers), // first: it needs every reference, and its vertices need their edges
      new ReferenceTransformer(),
      new ProviderFunctionTransformer(providers),
      new PruneProviderTransformer(), // after function edges: one call is enough to keep a provider
      new ModuleExpansionTransformer(), // after pruning: a module's (close) waits for its providers, used or not
      new ReferenceCheckTransformer(),
      new RefactoringCheckTransformer(),
      new DeprecationTransformer(),
      new TargetingTransformer(selection), // after the last edge that stands for a need, and before those of closing
      new CloseEphemeralTransformer(),
      new CloseProviderTransformer(), // after ephemeral resources: closing one takes its provider
      new RootTransformer(),
    ],
  };
}

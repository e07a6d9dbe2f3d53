import type { Config as Model, ModuleTree } from "@tfwalk/core/config/model";
import type { BuiltGraph } from "@tfwalk/core/graph/built";
import type { TrackedCall } from "@tfwalk/core/graph/function-tracker";
import { numberWaves } from "@tfwalk/core/graph/waves";
import type { WalkOptions } from "@tfwalk/core/walk/options";
import { Walk } from "@tfwalk/core/walk/walk";
import { hasErrors, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { supplierFinder, type SupplierOptions } from "@tfwalk/providers/suppliers";
import { build, type BuildOptions } from "@tfwalk/transformers/build";
import { isOfferVertex, OfferTransformer } from "@tfwalk/transformers/providers/offers";

export interface PlanOptions extends BuildOptions, WalkOptions, SupplierOptions {}

/** What `eval` and `functions` need beyond a plan: the providers of these modules, called or not. */
interface Offering {
  readonly trees: Iterable<ModuleTree>;
  /** Start their plugins during the walk. Otherwise they wait for a call, and all providers stay open. */
  readonly startAll: boolean;
}

export interface StartedWalk {
  /** Undefined after an error in loading or building. The caller must close it. */
  readonly walk: Walk | undefined;
  readonly built: BuiltGraph | undefined;
  readonly calls: readonly TrackedCall[];
  readonly offers: readonly TrackedCall[];
  /** Of loading and building. */
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}

/** Builds the graph and walks it, as far as errors allow. */
export async function startWalk(config: Model, options: PlanOptions, offering?: Offering): Promise<StartedWalk> {
  const findSupplier = supplierFinder(config, options);
  const built = hasErrors(config.diagnostics) ? undefined : build(config, withOffers(options, offering));
  const cycles = numberWaves(built?.graph.vertices ?? []);
  const diagnostics = [
    ...config.diagnostics,
    ...(built?.diagnostics ?? []),
    ...cycles.map(({ diagnostic }) => diagnostic),
  ];
  const gaps = [...config.gaps, ...(built?.gaps ?? [])];
  const tracked = built?.tracker.calls ?? [];
  const calls = tracked.filter(({ caller }) => !isOfferVertex(caller));
  const offers = tracked.filter(({ caller }) => isOfferVertex(caller));
  if (built === undefined || hasErrors(diagnostics))
    return { walk: undefined, built, calls, offers, diagnostics, gaps };

  const setup = {
    config,
    built,
    findSupplier,
    calls: offering?.startAll === true ? tracked : calls,
    keepOpen: offering?.startAll === false,
  };
  return { walk: await Walk.run(setup, options), built, calls, offers, diagnostics, gaps };
}

function withOffers(options: BuildOptions, offering: Offering | undefined): BuildOptions {
  if (offering === undefined) return options;
  const offers = new OfferTransformer(offering.trees);
  return { ...options, transformers: (standard) => [...(options.transformers?.(standard) ?? standard), offers] };
}

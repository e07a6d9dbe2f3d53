import type { Config, ModuleTree } from "@tfwalk/core/config/model";
import type { BuiltGraph } from "@tfwalk/core/graph/built";
import type { TrackedCall } from "@tfwalk/core/graph/function-tracker";
import type { Schemas } from "@tfwalk/core/schemas/lookup";
import type { State } from "@tfwalk/core/state/state";
import type { WalkSetup } from "@tfwalk/core/walk/assemble";
import { Walk } from "@tfwalk/core/walk/walk";
import { hasErrors, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { openProviders } from "@tfwalk/providers/session";
import { build } from "@tfwalk/transformers/build";
import { isOfferVertex } from "@tfwalk/transformers/providers/offers";
import type { PlanOptions } from "./options";
import { priorState } from "./prior-state";

export type { PlanOptions };

/** What `eval` and `functions` need beyond a plan: the providers of these modules, called or not. */
interface Offering {
  readonly trees: Iterable<ModuleTree>;
  /** Start their plugins during the walk. Otherwise they wait for a call, and all providers stay open. */
  readonly startAll: boolean;
}

/** The caller must close it. */
export interface StartedWalk {
  /** Undefined after an error in loading or building. */
  readonly walk: Walk | undefined;
  readonly built: BuiltGraph | undefined;
  readonly state: State;
  readonly schemas: Schemas;
  readonly calls: readonly TrackedCall[];
  readonly offers: readonly TrackedCall[];
  /** Of loading and building. */
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
  close(): Promise<void>;
}

/** Builds the graph and walks it, as far as errors allow. */
export async function startWalk(
  config: Config,
  options: PlanOptions & Pick<WalkSetup, "hasUnreadState" | "markVariable">,
  offering?: Offering,
): Promise<StartedWalk> {
  const session = await openProviders(config, options, options.signal);
  try {
    const { schemas, findSupplier } = session;
    const { hasUnreadState, markVariable } = options;
    const isLoaded = !hasErrors(config.diagnostics);
    const { state, diagnostics: ofState } = priorState(config, isLoaded ? options : {});
    const built = isLoaded
      ? build(config, { ...options, given: { state, schemas }, offering: offering?.trees })
      : undefined;
    const ofGraph =
      built === undefined ? [] : [...built.diagnostics, ...built.cycles.map(({ diagnostic }) => diagnostic)];
    const diagnostics = [...config.diagnostics, ...session.diagnostics, ...ofState, ...ofGraph];
    const tracked = built?.tracker.calls ?? [];
    const offers = offering === undefined ? [] : tracked.filter(({ caller }) => isOfferVertex(caller));
    const calls = offers.length === 0 ? tracked : tracked.filter(({ caller }) => !isOfferVertex(caller));
    const starting = { calls: offering?.startAll === true ? tracked : calls, keepOpen: offering?.startAll === false };
    const walk =
      built === undefined || hasErrors(diagnostics)
        ? undefined
        : await Walk.run(
            { config, built, state, schemas, findSupplier, hasUnreadState, markVariable, ...starting },
            options,
          );
    const close = async (): Promise<void> => {
      await walk?.close();
      await session.close();
    };
    return {
      walk,
      built,
      state,
      schemas,
      calls,
      offers,
      diagnostics,
      gaps: [...config.gaps, ...(built?.gaps ?? [])],
      close,
    };
  } catch (bug) {
    await session.close();
    throw bug;
  }
}

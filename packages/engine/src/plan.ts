import type { Change, Deferral } from "@tfwalk/core/changes/change";
import type { Config } from "@tfwalk/core/config/model";
import type { Stop } from "@tfwalk/core/evaluation/cancellation";
import type { ModuleInstance } from "@tfwalk/core/evaluation/module-instance";
import type { BuiltGraph } from "@tfwalk/core/graph/built";
import { reportOutputs } from "@tfwalk/core/reports/outputs";
import { reportResources } from "@tfwalk/core/reports/resources";
import type { PlanResult } from "@tfwalk/core/reports/result";
import type { Schemas } from "@tfwalk/core/schemas/lookup";
import type { FileInput } from "@tfwalk/core/state/file-input";
import type { State } from "@tfwalk/core/state/state";
import { reportProviders } from "@tfwalk/core/walk/providers/provider-reports";
import type { RootInputs } from "@tfwalk/core/walk/root-inputs";
import { hasErrors, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { distinct } from "@tfwalk/hcl/diagnostics/distinct";
import type { Apply } from "./apply/apply";
import type { Scenario } from "./apply/scenario";
import type { PlanOptions } from "./options";
import { startWalk } from "./start-walk";

const NOTHING_EVALUATED: Evaluated = {
  steps: [],
  outputs: {},
  removedOutputs: {},
  providers: [],
  checks: [],
  functions: [],
};

type Evaluated = Pick<PlanResult, "steps" | "outputs" | "removedOutputs" | "providers" | "checks" | "functions">;

/** What a walk started from, and the values that it left in the root module. */
export interface Walked {
  readonly built: BuiltGraph;
  readonly state: State;
  readonly schemas: Schemas;
  readonly root: Pick<ModuleInstance, "variables" | "outputs">;
  /** For the variables that targeting left out of the walk. */
  readonly inputs: RootInputs;
  /** Those of a normal plan, which a destroy makes first. */
  readonly changes: readonly Change[];
}

/** A plan, before it is made into a report. */
export interface PlanRun {
  readonly changes: readonly Change[];
  readonly deferrals: readonly Deferral[];
  readonly evaluated: Evaluated;
  /** Undefined where there was no walk. */
  readonly walked?: Walked | undefined;
  /** Undefined where no order was asked for, and after an error in planning. */
  readonly apply: Apply | undefined;
  readonly stop: Stop["status"] | undefined;
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}

/** Builds the graph of one root module, walks it, and reports what would change. */
export async function planConfig(config: Config, options: PlanOptions): Promise<PlanResult> {
  const { changes, deferrals, evaluated, apply, stop, diagnostics, gaps } = await runPlan(
    config,
    options,
    options.state !== undefined,
  );
  return {
    status: stop ?? (hasErrors(diagnostics) ? "failed" : "complete"),
    ...evaluated,
    resources: reportResources(changes, deferrals, options),
    applyOrder: apply?.order() ?? [],
    waysOut: apply?.waysOut ?? [],
    diagnostics,
    gaps,
  };
}

/** With `wantsOrder`, it builds the graph of the apply too. It always does for a plan file, and to destroy. */
export async function runPlan(config: Config, options: PlanOptions, wantsOrder: boolean): Promise<PlanRun> {
  const planned =
    options.planFile === undefined
      ? await evaluate(config, options)
      : await fromFile(config, options, options.planFile);
  const { scenario, ...run } = planned;
  const isNeeded = wantsOrder || options.planFile !== undefined || options.destroy === true;
  if (scenario === undefined || !isNeeded || hasErrors(run.diagnostics)) {
    return { ...run, changes: options.destroy === true ? [] : run.changes, apply: undefined };
  }
  const { planApply } = await import("./apply/apply");
  const apply = planApply(scenario);
  const { changes, diagnostics } =
    scenario.kind === "destroy" && options.showValues === true
      ? await (await import("./apply/unwalked")).withStoredValues(scenario, apply.changes)
      : { changes: apply.changes, diagnostics: [] };
  return {
    ...run,
    changes,
    deferrals: scenario.kind === "destroy" ? [] : run.deferrals,
    apply,
    diagnostics: distinct([...run.diagnostics, ...apply.diagnostics, ...diagnostics]),
  };
}

type Unordered = Omit<PlanRun, "apply"> & { readonly scenario: Scenario | undefined };

async function evaluate(config: Config, options: PlanOptions): Promise<Unordered> {
  const started = await startWalk(config, options);
  try {
    const { walk, built, state, schemas, calls, diagnostics, gaps } = started;
    if (walk === undefined || built === undefined) return notPlanned(diagnostics, gaps);
    const { scopes, notes, targeting, providers, cancellation, inputs } = walk.parts;
    const { isWhole, steps, changes, deferrals, ...found } = walk.finish();
    const isDestroying = options.destroy === true;
    const outputs = reportOutputs(scopes.root.instance, notes, {
      stored: state.outputs,
      isPartial: !isWhole || targeting.isPartial,
      isDestroying,
      showSensitive: options.showSensitive === true,
    });
    const { target, exclude, transformers } = options;
    // The order is OpenTofu's, which knows nothing of the edges that a caller's transformers add.
    const planGraph = transformers === undefined ? built.graph : undefined;
    return {
      changes,
      deferrals,
      evaluated: {
        steps,
        ...outputs,
        providers: reportProviders(providers.all(), options),
        checks: notes.checks(),
        functions: walk.functions(calls),
      },
      scenario: {
        config,
        schemas,
        state,
        changes,
        kind: isDestroying ? "destroy" : "apply",
        refresh: options.refresh === false ? "skipped" : "merging",
        target,
        exclude,
        planGraph,
      },
      walked: { built, state, schemas, root: scopes.root.instance, inputs, changes },
      stop: cancellation.stop?.status,
      diagnostics: [...diagnostics, ...found.diagnostics],
      gaps: [...gaps, ...notes.gaps()],
    };
  } finally {
    await started.close();
  }
}

async function fromFile(config: Config, options: PlanOptions, file: FileInput): Promise<Unordered> {
  if (hasErrors(config.diagnostics)) return notPlanned(config.diagnostics, config.gaps);
  const { scenarioFromFile } = await import("./apply/plan-file");
  const { scenario, deferrals, diagnostics, gaps } = scenarioFromFile(config, options, file);
  const found = notPlanned([...config.diagnostics, ...diagnostics], [...config.gaps, ...gaps]);
  return { ...found, scenario, deferrals, changes: scenario?.changes ?? [] };
}

function notPlanned(diagnostics: readonly Diagnostic[], gaps: readonly Gap[]): Unordered {
  return {
    changes: [],
    deferrals: [],
    evaluated: NOTHING_EVALUATED,
    scenario: undefined,
    stop: undefined,
    diagnostics,
    gaps,
  };
}

import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { environmentOf } from "../config/context";
import type { Config } from "../config/model";
import type { BuiltGraph } from "../graph/built";
import type { TrackedCall } from "../graph/function-tracker";
import type { ProviderNode } from "../nodes/provider";
import type { FindSupplier } from "../providers/provider";
import { readBackdrop, type Backdrop } from "./backdrop";
import { Cancellation } from "./cancellation";
import { Checks } from "./checks";
import type { WalkContext } from "./context";
import { Expander } from "./expander";
import { Findings } from "./findings";
import { HookRunner } from "./hook-runner";
import { Modules } from "./modules";
import type { WalkOptions } from "./options";
import { Outputs } from "./outputs";
import { Passes } from "./passes";
import { CallQueue } from "./providers/call-queue";
import { FunctionCaller } from "./providers/function-caller";
import { FunctionFinder } from "./providers/function-finder";
import { Providers } from "./providers/providers";
import { Resources } from "./resources/resources";
import { RootInputs } from "./root-inputs";
import { Scopes } from "./scope/scopes";
import { Targeting } from "./targeting";
import { Variables } from "./variables";

export interface WalkSetup {
  readonly config: Config;
  /** It has no cycle, and its waves are numbered. */
  readonly built: BuiltGraph;
  readonly findSupplier: FindSupplier;
  /** The calls whose plugins are started as the walk reaches them. */
  readonly calls: readonly TrackedCall[];
  /** Providers stay open after the walk, until `close`. */
  readonly keepOpen: boolean;
}

export interface WalkParts extends WalkContext {
  readonly parallelism: number;
  readonly cancellation: Cancellation;
  readonly hooks: HookRunner;
  readonly findings: Findings;
  readonly passes: Passes;
  readonly targeting: Targeting;
  readonly inputs: RootInputs;
  readonly backdrop: Backdrop;
  /** From reading the variables, the state and the mocks. After an error here, there is no walk. */
  readonly diagnostics: readonly Diagnostic[];
}

/** The one place that knows how the parts of a walk fit together. */
export async function assembleWalk(setup: WalkSetup, options: WalkOptions): Promise<WalkParts> {
  const { config, built, findSupplier, keepOpen } = setup;
  const { parallelism = 10, showSensitive = false, showValues = false } = options;
  if (!Number.isInteger(parallelism) || parallelism < 1)
    throw new TypeError("parallelism must be a whole number, 1 or more.");

  const findings = new Findings();
  const environment = environmentOf(config, (gap) => {
    findings.addGap(gap);
  });
  const backdrop = readBackdrop(config, environment, options);
  const inputs = await RootInputs.gather(config, options, findings);
  const cancellation = new Cancellation(options.signal);
  const hooks = new HookRunner(options.hooks ?? {}, cancellation);
  const passes = new Passes(findings, cancellation);
  const queue = new CallQueue(parallelism, passes, cancellation);
  const targeting = new Targeting(built.targets, built.excludes);
  const checks = new Checks(findings);
  const scopes: Scopes = new Scopes(
    {
      config,
      environment,
      latentFaults: built.latentFaults,
      findFunction: (call, scope) => functions.find(call, scope),
    },
    passes,
  );
  const expander = new Expander(scopes, findings, config.limits.instances);

  const shared = {
    config,
    scopes,
    passes,
    findings,
    cancellation,
    hooks,
    queue,
    checks,
    expander,
    targeting,
    showSensitive,
  };
  const providers = new Providers({ ...shared, findSupplier, keepOpen, called: firstCalls(setup.calls) });
  const functions = new FunctionFinder(built.tracker, providers, new FunctionCaller(shared));
  return {
    ...shared,
    parallelism,
    providers,
    inputs,
    backdrop,
    variables: new Variables(scopes, checks, inputs),
    outputs: new Outputs(scopes, checks),
    modules: new Modules({ ...shared, ...backdrop }),
    resources: new Resources({ ...shared, ...backdrop, providers, showValues, built }),
    diagnostics: [...inputs.diagnostics, ...backdrop.diagnostics, ...targeting.checkMoves(backdrop.state)],
  };
}

function firstCalls(calls: readonly TrackedCall[]): ReadonlyMap<ProviderNode, Range> {
  return new Map(calls.toReversed().map(({ binding, range }) => [binding.node, range]));
}

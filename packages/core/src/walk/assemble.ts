import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Environment } from "@tfwalk/hcl/environment";
import { Reuse } from "@tfwalk/hcl/eval/reuse";
import { environmentOf } from "../config/context";
import type { Config } from "../config/model";
import { Cancellation } from "../evaluation/cancellation";
import { Checks } from "../evaluation/checks";
import { Expander } from "../evaluation/expander";
import { HookRunner } from "../evaluation/hook-runner";
import { Notes } from "../evaluation/notes";
import { Passes } from "../evaluation/passes";
import { Scopes } from "../evaluation/scopes";
import { Targeting } from "../evaluation/targeting";
import type { BuiltGraph } from "../graph/built";
import { findCreateFirst, type CreateFirst } from "../graph/create-first";
import type { TrackedCall } from "../graph/function-tracker";
import { Mocks } from "../mocks/mocks";
import { readMocks } from "../mocks/read";
import type { ProviderNode } from "../nodes/provider";
import type { FindSupplier } from "../providers/provider";
import type { Schemas } from "../schemas/lookup";
import { openFileInput, type FileInput } from "../state/file-input";
import type { State } from "../state/state";
import { StateIndex } from "../state/state-index";
import { Locals } from "./locals";
import { Modules } from "./modules";
import type { WalkOptions } from "./options";
import { Outputs } from "./outputs";
import { CallQueue } from "./providers/call-queue";
import { FunctionCaller } from "./providers/function-caller";
import { FunctionFinder } from "./providers/function-finder";
import { Providers } from "./providers/providers";
import { ChangeLog } from "./resources/change-log";
import { Orphans } from "./resources/orphans";
import { Replacements } from "./resources/replacements";
import { Resources } from "./resources/resources";
import { RootInputs } from "./root-inputs";
import { Variables, type MarkVariable } from "./variables";

export interface WalkSetup {
  readonly config: Config;
  /** It has no cycle. */
  readonly built: BuiltGraph;
  /** The one that the graph was built with. */
  readonly state: State;
  readonly schemas: Schemas;
  readonly findSupplier: FindSupplier;
  /** The calls whose plugins are started as the walk reaches them. */
  readonly calls: readonly TrackedCall[];
  /** Providers stay open after the walk, until `close`. */
  readonly keepOpen: boolean;
  /** There is a state, and it was not read. So an object that the configuration lacks may be in it. */
  readonly hasUnreadState?: boolean | undefined;
  readonly markVariable?: MarkVariable | undefined;
}

/** The services that nodes call, and what those share. */
export interface WalkParts {
  readonly variables: Variables;
  readonly locals: Locals;
  readonly outputs: Outputs;
  readonly modules: Modules;
  readonly resources: Resources;
  readonly orphans: Orphans;
  readonly checks: Checks;
  readonly providers: Providers;

  readonly parallelism: number;
  readonly scopes: Scopes;
  readonly cancellation: Cancellation;
  readonly hooks: HookRunner;
  readonly notes: Notes;
  readonly passes: Passes;
  readonly targeting: Targeting;
  readonly inputs: RootInputs;
  readonly changes: ChangeLog;
  readonly replacements: Replacements;
  readonly createFirst: CreateFirst;
  /** From reading the variables and the mocks. After an error here, there is no walk. */
  readonly diagnostics: readonly Diagnostic[];
}

/** The one place that knows how the parts of a walk fit together. */
export async function assembleWalk(setup: WalkSetup, options: WalkOptions): Promise<WalkParts> {
  const { config, built, schemas, findSupplier, keepOpen } = setup;
  const { parallelism = 10, showSensitive = false, showValues = false } = options;
  if (!Number.isInteger(parallelism) || parallelism < 1)
    throw new TypeError("parallelism must be a whole number, 1 or more.");

  const notes = new Notes();
  const environment = environmentOf(
    config,
    (gap) => notes.addGap(gap),
    (warning) => notes.addWarning(warning),
  );
  const mocked = openMocks(config, environment, options.mock);
  const inputs = await RootInputs.gather(config, options, notes);
  const cancellation = new Cancellation(options.signal, config.limits);
  const passes = new Passes(notes, cancellation);
  const scopes: Scopes = new Scopes(
    {
      config,
      environment,
      reuse: new Reuse(),
      wrongReferences: built.planErrors.ifEvaluated,
      findFunction: (call, scope) => functions.find(call, scope),
    },
    passes,
  );
  const shared = {
    config,
    built,
    schemas,
    scopes,
    passes,
    notes,
    cancellation,
    showSensitive,
    showValues,
    mocks: mocked.mocks,
    state: new StateIndex(setup.state),
    hooks: new HookRunner(options.hooks ?? {}, cancellation),
    queue: new CallQueue(parallelism, passes, cancellation),
    checks: new Checks(notes, scopes, options.destroy === true),
    expander: new Expander(scopes, notes, config.limits.instances),
    targeting: new Targeting(built.targets, built.excludes),
    changes: new ChangeLog(),
    replacements: new Replacements(options.replace ?? [], options.destroy === true),
    createFirst: findCreateFirst(built.graph),
  };
  const serving = new Set(Array.from(built.providers.values(), ({ node }) => node));
  const providers = new Providers({ ...shared, findSupplier, keepOpen, serving, called: firstCalls(setup.calls) });
  const functions = new FunctionFinder(built.tracker, providers, new FunctionCaller(shared));
  const orphans = new Orphans({ ...shared, providers });
  return {
    ...shared,
    parallelism,
    providers,
    inputs,
    orphans,
    variables: new Variables(scopes, shared.checks, inputs, setup.markVariable),
    locals: new Locals(scopes),
    outputs: new Outputs(scopes, shared.checks),
    modules: new Modules(shared),
    resources: new Resources({ ...shared, providers, orphans, hasUnreadState: setup.hasUnreadState === true }),
    diagnostics: [
      ...inputs.diagnostics,
      ...mocked.diagnostics,
      ...shared.replacements.diagnostics,
      ...shared.targeting.checkMoves(setup.state),
    ],
  };
}

function openMocks(
  config: Config,
  environment: Environment,
  input: FileInput | undefined,
): { readonly mocks: Mocks; readonly diagnostics: readonly Diagnostic[] } {
  const source = input === undefined ? undefined : openFileInput(config, input, "fileSize");
  if (source !== undefined && "severity" in source) return { mocks: new Mocks(), diagnostics: [source] };
  return readMocks(source, config, environment);
}

function firstCalls(calls: readonly TrackedCall[]): ReadonlyMap<ProviderNode, Range> {
  return new Map(calls.toReversed().map(({ binding, range }) => [binding.node, range]));
}

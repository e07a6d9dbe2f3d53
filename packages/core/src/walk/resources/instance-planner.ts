import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Value } from "@tfwalk/hcl/values/value";
import { formatKey, inModule, type ResourceInstanceAddress } from "../../addresses/instance";
import { impliedSource } from "../../addresses/provider";
import { formatResource } from "../../addresses/resource";
import type { StoredProvider } from "../../addresses/stored-provider";
import type { Certainty } from "../../changes/certainty";
import { isCertain, type Action, type ActionReason, type Change } from "../../changes/change";
import type { Protection } from "../../changes/prevent-destroy";
import type { Resource } from "../../config/model";
import type { Checks } from "../../evaluation/checks";
import type { InstanceScope } from "../../evaluation/instance-scope";
import type { ModuleInstance } from "../../evaluation/module-instance";
import type { Notes } from "../../evaluation/notes";
import type { Passes } from "../../evaluation/passes";
import type { Targeting } from "../../evaluation/targeting";
import { offlineUnknown, PLACEHOLDER } from "../../evaluation/unknowns";
import type { CreateFirst } from "../../graph/create-first";
import type { ProviderBinding } from "../../graph/function-tracker";
import type { Mocks } from "../../mocks/mocks";
import type { ResourceNode } from "../../nodes/resource";
import { andThen, type Eventually } from "../../promises";
import type { ResourceSchema } from "../../schemas/schema";
import type { StateIndex } from "../../state/state-index";
import type { CallQueue } from "../providers/call-queue";
import { ProviderInstance } from "../providers/provider-instance";
import type { Providers } from "../providers/providers";
import { decide } from "./decide";
import { noteGap } from "./gaps";
import type { ImportTargets } from "./imports";
import type { InstanceFacts, Outcome } from "./outcome";
import { protectionOf, refuseIfProtected } from "./protection";
import type { Replacements } from "./replacements";
import { assumeReplaced, isTriggered, strongestFiring, type Firing } from "./triggers";
import { evaluateWritten, shownArguments } from "./written";

export interface PlannerParts {
  readonly checks: Checks;
  readonly notes: Notes;
  readonly passes: Passes;
  readonly providers: Providers;
  readonly queue: CallQueue;
  readonly mocks: Mocks;
  readonly state: StateIndex;
  readonly targeting: Targeting;
  readonly replacements: Replacements;
  readonly createFirst: CreateFirst;
  readonly showValues: boolean;
  readonly showSensitive: boolean;
  readonly hasUnreadState: boolean;
}

/** What is the same for all the instances of one resource. */
export interface PlannedBlock {
  readonly node: ResourceNode;
  readonly binding: ProviderBinding | undefined;
  readonly schema: ResourceSchema | undefined;
  readonly imports: ImportTargets;
  /** For a data source: whether something that it depends on is going to change. */
  waits(module: ModuleInstance): Certainty;
}

/** One instance on its way through planning. */
export interface PlannedInstance {
  readonly scope: InstanceScope;
  readonly address: ResourceInstanceAddress;
  readonly name: string;
  readonly diagnostics: Diagnostic[];
  /** What references to it give. */
  value: Value;
  /** Absent where targeting leaves it out, and after an error. */
  change?: Change;
}

/** An instance whose expressions are evaluated. */
interface Gathered {
  readonly facts: InstanceFacts;
  readonly provider: ProviderInstance | undefined;
  readonly firing: Firing;
  readonly protection: Protection | undefined;
}

interface Started {
  readonly instance: PlannedInstance;
  /** Absent where there is nothing to decide. */
  readonly gathered?: Gathered | undefined;
}

/** Plans the instances of one resource: it evaluates them all, has each decided, and then tests their postconditions. */
export class InstancePlanner {
  readonly #parts: PlannerParts;
  readonly #block: PlannedBlock;
  readonly #resource: Resource;
  readonly #name: string;

  constructor(parts: PlannerParts, block: PlannedBlock) {
    this.#parts = parts;
    this.#block = block;
    this.#resource = block.node.declaration;
    this.#name = formatResource(this.#resource.address);
  }

  plan(scopes: readonly InstanceScope[]): Eventually<PlannedInstance[]> {
    const starting = this.#parts.passes.map(scopes, (scope) => this.#start(scope));
    return andThen(starting, (started) =>
      andThen(this.#decideAll(started), () => {
        const planned = started.map(({ instance }) => instance);
        return this.#resource.postconditions.length === 0 ? planned : this.#testPostconditions(planned);
      }),
    );
  }

  #decideAll(started: readonly Started[]): Eventually<unknown> {
    const { queue, showSensitive } = this.#parts;
    const decideOne = ({ instance, gathered }: Started): Eventually<void> =>
      gathered &&
      andThen(decide(gathered.facts, gathered.provider, showSensitive), ({ outcome, diagnostics }) => {
        instance.diagnostics.push(...diagnostics);
        if (outcome !== undefined) this.#settle(instance, gathered, outcome);
      });
    const isRemote = started.some(
      ({ gathered }) => gathered?.provider?.supplier.plansResources === true && !gathered.provider.supplier.embedded,
    );
    return isRemote ? queue.map(started, decideOne) : queue.forEach(started, decideOne);
  }

  async #testPostconditions(planned: PlannedInstance[]): Promise<PlannedInstance[]> {
    const decided = planned.filter(({ change }) => change !== undefined);
    const unmet = await this.#parts.passes.map(decided, ({ scope, value }) =>
      this.#test("postcondition", scope.with({ self: value })),
    );
    decided.forEach(({ diagnostics }, at) => diagnostics.push(...(unmet[at] ?? [])));
    return planned;
  }

  #start(scope: InstanceScope): Started {
    const key = scope.names.iteration?.key;
    const { mode, type, name: label } = this.#resource.address;
    const resource = { mode, type, name: label, key };
    const address = { module: scope.instance.steps, resource };
    const name = inModule(scope.instance.address, this.#name + formatKey(key));
    const diagnostics: Diagnostic[] = [];
    const instance: PlannedInstance = { scope, address, name, diagnostics, value: PLACEHOLDER };
    const { targeting } = this.#parts;
    if (targeting.isPartial && !targeting.plans(address)) {
      instance.value = offlineUnknown(name, "is left out by targeting");
      return { instance };
    }
    if (this.#resource.preconditions.length > 0) instance.diagnostics.push(...this.#test("precondition", scope));
    return { instance, gathered: hasErrors(instance.diagnostics) ? undefined : this.#gather(instance) };
  }

  #test(kind: "precondition" | "postcondition", scope: InstanceScope): readonly Diagnostic[] {
    const conditions = kind === "precondition" ? this.#resource.preconditions : this.#resource.postconditions;
    return this.#parts.checks.test(conditions, scope, {
      kind,
      name: this.#name + formatKey(scope.names.iteration?.key),
      failure: (message, range) => error(`Resource ${kind} failed`, message, range),
    });
  }

  #gather({ scope, address, name, diagnostics }: PlannedInstance): Gathered | undefined {
    const { state, replacements, providers, mocks } = this.#parts;
    const { binding, imports, schema } = this.#block;
    const resource = this.#resource;
    const written = evaluateWritten(resource, schema, scope, diagnostics);
    const triggers: Firing[] = [];
    for (const reference of resource.replaceTriggeredBy) {
      const fired = isTriggered(reference, scope);
      if (typeof fired === "string") triggers.push(fired);
      else if (!this.#parts.hasUnreadState) diagnostics.push(fired);
      // OpenTofu stops at the first that fires, so a later one may name nothing.
      if (fired === "yes") break;
    }
    const provider = binding && providers.select(binding, scope, resource.provider.key);
    if (provider !== undefined && "severity" in provider) diagnostics.push(provider);
    if (hasErrors(diagnostics)) return undefined;

    const stored = state.at(name);
    const target = stored === undefined && imports.targets.size > 0 ? imports.targets.get(name) : undefined;
    const firing = strongestFiring(triggers);
    const facts = {
      address: name,
      resource,
      written,
      stored,
      importing: target && { id: target.id },
      forced: replacements.has(name) ? "yes" : firing === "assumed" ? "maybe" : firing,
      waits: this.#block.waits(scope.instance),
      mocked: mocks.valuesFor(address, binding?.node),
    };
    return {
      facts,
      provider: provider instanceof ProviderInstance ? provider : undefined,
      firing,
      protection: stored && protectionOf(resource, scope),
    };
  }

  #settle(instance: PlannedInstance, { facts, provider, firing, protection }: Gathered, outcome: Outcome): void {
    const { node, binding, schema } = this.#block;
    const { address, name } = instance;
    const { stored, importing } = facts;
    const resource = this.#resource;
    const { action, alternatives } = firing === "assumed" ? assumeReplaced(outcome) : outcome;
    const { presumed, replacePaths, changedArguments, before, value } = outcome;
    instance.value = value;
    instance.change = {
      address,
      name,
      action,
      alternatives,
      presumed,
      reason: firing === "yes" ? "replace_by_triggers" : (outcome.reason ?? reasonFor(facts, outcome.action)),
      replacePaths,
      changedArguments,
      previousAddress: address.resource.mode === "managed" ? stored?.movedFrom : undefined,
      createsFirst: this.#parts.createFirst.has(node.address),
      forgets: resource.skipDestroy,
      protection,
      importing,
      provider: addressOfProvider(binding, provider, resource),
      resource,
      schema,
      before,
      after: value,
      written: this.#parts.showValues ? shownArguments(facts) : undefined,
    };
    if (action === "replace" && !resource.skipDestroy && isCertain(outcome))
      instance.diagnostics.push(...refuseIfProtected(instance.change, this.#parts.notes));
    noteGap(this.#parts.notes, node, facts, outcome, action);
    this.#parts.notes.noteUse(instance.change.written?.origin);
  }
}

function reasonFor({ stored }: InstanceFacts, action: Action): ActionReason | undefined {
  if (action !== "replace") return undefined;
  return stored?.tainted === true ? "replace_because_tainted" : "replace_by_request";
}

export function addressOfProvider(
  binding: ProviderBinding | undefined,
  instance: ProviderInstance | undefined,
  { provider }: Resource,
): StoredProvider {
  if (binding === undefined)
    return { module: "", source: impliedSource(provider.name), alias: provider.alias, key: undefined };
  const { module, source, alias } = binding.node;
  return { module, source, alias, key: instance?.key };
}

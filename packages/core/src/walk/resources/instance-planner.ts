import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { reportValue } from "@tfwalk/hcl/values/report";
import { formatInstance, formatKey, inModule } from "../../addresses/instance";
import { isBuiltinProvider } from "../../addresses/provider";
import { formatResource } from "../../addresses/resource";
import type { Condition } from "../../config/model";
import type { ProviderBinding } from "../../graph/function-tracker";
import type { Mocks } from "../../mocks/mocks";
import type { ResourceNode } from "../../nodes/resource";
import type { MovedState } from "../../state/moves";
import { movesBetweenTypes } from "../../state/state";
import { mapParts, markSensitive, pathsUnder } from "../../state/paths";
import { bodyValue, evaluateBody } from "../body";
import type { Checks } from "../checks";
import type { Findings } from "../findings";
import type { CallQueue } from "../providers/call-queue";
import { ProviderInstance } from "../providers/provider-instance";
import type { Providers } from "../providers/providers";
import type { ResourceAction, ResourceReport } from "../result";
import type { InstanceScope } from "../scope/instance-scope";
import type { Targeting } from "../targeting";
import { offlineUnknown } from "../unknowns";
import { readData } from "./data-sources";
import type { ImportTargets } from "./imports";
import { cannotDestroy } from "./orphans";
import { strongest, type Certainty, type InstanceFacts, type Outcome } from "./outcome";
import { planEphemeral, planManaged, planUnreadData } from "./schemaless";
import { planTerraformData } from "./terraform-data";
import { isTriggered } from "./triggers";

export interface PlannerParts {
  readonly checks: Checks;
  readonly findings: Findings;
  readonly providers: Providers;
  readonly queue: CallQueue;
  readonly mocks: Mocks;
  readonly state: MovedState | undefined;
  readonly targeting: Targeting;
  readonly showValues: boolean;
  readonly showSensitive: boolean;
}

/** What is the same for all the instances of one resource. */
export interface PlannedBlock {
  readonly node: ResourceNode;
  readonly binding: ProviderBinding | undefined;
  readonly imports: ImportTargets;
  /** For a data source: whether something that it depends on is going to change. */
  readonly waits: Certainty;
}

export interface PlannedInstance {
  readonly address: string;
  /** Absent after an error. */
  readonly outcome?: Outcome;
  readonly report?: ResourceReport;
  readonly diagnostics: readonly Diagnostic[];
}

/** Plans the instances of one resource, one at a time. */
export class InstancePlanner {
  readonly isExact: boolean;
  readonly #parts: PlannerParts;
  readonly #block: PlannedBlock;
  readonly #name: string;

  constructor(parts: PlannerParts, block: PlannedBlock) {
    this.#parts = parts;
    this.#block = block;
    const { address } = block.node.resource;
    this.#name = formatResource(address);
    this.isExact =
      address.type === "terraform_data" && block.binding !== undefined && isBuiltinProvider(block.binding.node.source);
  }

  plan(scope: InstanceScope): PlannedInstance {
    const { resource } = this.#block.node;
    const key = scope.names.iteration?.key;
    const name = this.#name + formatKey(key);
    const address = inModule(scope.instance.address, name);
    const { targeting } = this.#parts;
    if (
      targeting.isPartial &&
      !targeting.plans({ module: scope.instance.steps, resource: { ...resource.address, key } })
    ) {
      const value = offlineUnknown(address, "is left out by --target or --exclude");
      return { address, outcome: { value, action: "deferred", changes: "no" }, diagnostics: [] };
    }

    const diagnostics = [...this.#test("precondition", resource.preconditions, scope, name)];
    const facts = hasErrors(diagnostics) ? undefined : this.#gatherFacts(scope, address, diagnostics);
    const outcome = facts && this.#decide(facts, scope, diagnostics);
    if (facts === undefined || outcome === undefined) return { address, diagnostics };

    if (outcome.action === "replace" && resource.preventDestroy) diagnostics.push(cannotDestroy(address, resource));
    if (resource.postconditions.length > 0) {
      diagnostics.push(
        ...this.#test("postcondition", resource.postconditions, scope.with({ self: outcome.value }), name),
      );
    }
    this.#noteGap(facts, outcome);
    return { address, outcome, report: this.#report(facts, outcome), diagnostics };
  }

  #test(
    kind: "precondition" | "postcondition",
    conditions: readonly Condition[],
    scope: InstanceScope,
    name: string,
  ): readonly Diagnostic[] {
    return this.#parts.checks.test(conditions, scope, {
      kind,
      name,
      failure: (message, range) => error(`Resource ${kind} failed`, message, range),
    });
  }

  #gatherFacts(scope: InstanceScope, address: string, diagnostics: Diagnostic[]): InstanceFacts | undefined {
    const { resource } = this.#block.node;
    const evaluated = evaluateBody(resource.body, scope);
    for (const diagnostic of evaluated.diagnostics) diagnostics.push(diagnostic);
    const stored = this.#parts.state?.current.get(address);
    const triggers: Certainty[] = stored?.tainted === true ? ["yes"] : [];
    if (movesBetweenTypes(stored)) triggers.push("maybe");
    for (const reference of resource.replaceTriggeredBy) {
      const fired = isTriggered(reference, scope);
      if (typeof fired === "string") triggers.push(fired);
      else diagnostics.push(fired);
    }
    if (hasErrors(diagnostics)) return undefined;
    return {
      address,
      resource,
      body: evaluated.body,
      stored,
      importId: stored === undefined ? this.#block.imports.targets.get(address)?.id : undefined,
      mustReplace: strongest(triggers),
      mocked: this.#parts.mocks.valuesOf(this.#block.node, scope),
    };
  }

  #decide(facts: InstanceFacts, scope: InstanceScope, diagnostics: Diagnostic[]): Outcome | undefined {
    const { binding } = this.#block;
    const provider = binding && this.#parts.providers.select(binding, scope, facts.resource.provider.key);
    if (provider !== undefined && "severity" in provider) {
      diagnostics.push(provider);
      return undefined;
    }
    try {
      const outcome = this.#outcomeOf(facts, provider instanceof ProviderInstance ? provider : undefined);
      diagnostics.push(...(outcome.diagnostics ?? []));
      return hasErrors(diagnostics) ? undefined : outcome;
    } catch (thrown) {
      diagnostics.push(unreadableState(thrown, facts));
      return undefined;
    }
  }

  #outcomeOf(facts: InstanceFacts, provider: ProviderInstance | undefined): Outcome {
    const { mode, type } = facts.resource.address;
    if (mode === "managed") return this.isExact ? planTerraformData(facts) : planManaged(facts);
    if (mode === "ephemeral") return planEphemeral(facts);
    const { waits } = this.#block;
    const state = provider?.supplier.embedded === true && facts.mocked === undefined ? provider.state : undefined;
    const source = state?.kind === "ready" ? state.provider.dataSources?.get(type) : undefined;
    if (provider === undefined || source === undefined) {
      return planUnreadData(waits === "no" ? facts : { ...facts, stored: undefined });
    }
    return readData({ facts, provider, source, waits, showSensitive: this.#parts.showSensitive }, this.#parts.queue);
  }

  #noteGap({ resource, mocked }: InstanceFacts, { action, value, before }: Outcome): void {
    const note = (kind: string, detail: string): void => {
      this.#parts.findings.addGap({ kind, subject: this.#block.node.address, detail, range: resource.range });
    };
    if (action === "exists") {
      note("undiffed-resource", "It is in the state, and tfwalk cannot tell whether its provider would change it.");
    } else if (action === "read" && value.kind === "unknown" && mocked === undefined) {
      const source = before === undefined ? "are unknown. --mock or --state can supply them" : "are those in the state";
      note("unread-data-source", `tfwalk does not read this data source, so its results ${source}.`);
    }
  }

  #report(facts: InstanceFacts, outcome: Outcome): ResourceReport {
    const { address, resource, stored, importId, body } = facts;
    const { showValues, showSensitive } = this.#parts;
    const movedFrom = resource.address.mode === "managed" ? stored?.movedFrom : undefined;
    const markArgument = (value: Outcome["value"], name: string): Outcome["value"] =>
      markSensitive(value, pathsUnder(stored?.sensitivePaths ?? [], name));
    return {
      address,
      mode: resource.address.mode,
      type: resource.address.type,
      action: this.#actionOf(facts, outcome.action, movedFrom !== undefined),
      ...(movedFrom !== undefined && { previousAddress: formatInstance(movedFrom) }),
      ...(importId !== undefined && { importId }),
      ...(outcome.changedArguments?.length ? { changedArguments: outcome.changedArguments } : {}),
      ...(showValues && { values: reportValue(mapParts(bodyValue(body), markArgument), { showSensitive }) }),
    };
  }

  #actionOf({ address, stored }: InstanceFacts, action: ResourceAction, isMoved: boolean): ResourceAction {
    const { targets, isIncomplete } = this.#block.imports;
    if (stored === undefined && targets.has(address)) return "import";
    if (stored === undefined && isIncomplete) return "deferred";
    return isMoved && (action === "no-op" || action === "exists") ? "move" : action;
  }
}

/** Stored attributes are decoded only when their instance is planned. */
function unreadableState(thrown: unknown, { address, stored }: InstanceFacts): Diagnostic {
  const range = stored?.attributes.range;
  if (thrown instanceof Refusal) return { ...thrown.at(range), hideSource: true };
  if (!(thrown instanceof ValueError)) throw thrown;
  return {
    ...error("Invalid state file", `The stored attributes of ${address} do not fit its type.`, range),
    hideSource: true,
  };
}

import { NONE } from "@tfwalk/hcl/compact";
import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { withMarks, withoutMarks } from "@tfwalk/hcl/values/marking";
import { EPHEMERAL, SECRET } from "@tfwalk/hcl/values/marks";
import type { MappingValue } from "@tfwalk/hcl/values/value";
import { CERTAIN } from "../../changes/change";
import { offlineOrigin } from "../../evaluation/unknowns";
import { andThen, orElse, type Eventually } from "../../promises";
import type { ProviderProblem } from "../../providers/problem";
import type { DataSource } from "../../providers/provider";
import { markSensitiveAttributes, markWriteOnlyAttributes } from "../../schemas/marks";
import { changeMembers, type ValuePath } from "../../schemas/parts";
import { placeOfPath } from "../../schemas/place";
import type { StoredInstance } from "../../state/state";
import { problemAt } from "../providers/problems";
import type { ProviderInstance } from "../providers/provider-instance";
import { planAsked } from "./asked";
import { planData, readByProvider, readEmbedded, type Read } from "./data-sources";
import type { Decided, InstanceFacts, Outcome, PlainFacts, TypedFacts } from "./outcome";
import { NoAnswer, ProviderTalk } from "./provider-talk";
import { schemaOnlyModel } from "./schema-only";
import { schemalessModel } from "./schemaless";
import { planUnasked, type ObjectModel } from "./unasked";

/** Chooses who plans an instance: its provider, its schema, or neither. A provider that cannot answer leaves it to the schema. */
export function decide(
  facts: InstanceFacts,
  provider: ProviderInstance | undefined,
  showSensitive: boolean,
): Eventually<Decided> {
  const plan = (): Eventually<Decided> =>
    isTyped(facts)
      ? planTyped(facts, provider, showSensitive)
      : andThen(planWith(facts, schemalessModel(facts as PlainFacts)), (outcome) => ({ outcome, diagnostics: NONE }));
  return orElse(plan, (thrown) => ({
    outcome: undefined,
    diagnostics: [unreadableState(thrown, facts.address, facts.stored)],
  }));
}

function isTyped(facts: InstanceFacts): facts is TypedFacts {
  return facts.written.kind === "typed";
}

function planTyped(
  facts: TypedFacts,
  provider: ProviderInstance | undefined,
  showSensitive: boolean,
): Eventually<Decided> {
  const diagnostics: Diagnostic[] = [];
  const { resource, written } = facts;
  const { mode, type } = resource.address;
  const place = (path: ValuePath | undefined): Range =>
    path === undefined || path.length === 0 ? resource.range : placeOfPath(resource.body, written.schema.block, path);
  const holdsSecret = !showSensitive && (markSecretAttributes(written).deepMarks & SECRET) !== 0;
  const talk = provider?.resources && new ProviderTalk(provider, provider.resources, place, holdsSecret);
  const source = embeddedSource(provider, type);
  const hides = holdsSecret || provider?.hidesMessages === true;
  const report = (problem: ProviderProblem): void => {
    const path = problem.attribute === undefined ? undefined : [problem.attribute];
    diagnostics.push(problemAt(problem, place(path), hides));
  };
  const ask = (): Eventually<Outcome | undefined> => {
    if (talk !== undefined && mode === "managed") return planAsked(talk, facts);
    const read =
      provider && source
        ? readEmbedded(facts, { provider, source }, report, hides)
        : talk && readByProvider(talk, facts);
    return planWith(facts, schemaOnlyModel(facts), read);
  };
  return andThen(
    orElse(ask, (thrown) => planUnanswered(facts, thrown)),
    (outcome) => {
      if (talk !== undefined) diagnostics.push(...talk.diagnostics);
      return { outcome: hasErrors(diagnostics) ? undefined : outcome, diagnostics };
    },
  );
}

function planUnanswered(facts: TypedFacts, thrown: unknown): Eventually<Outcome | undefined> {
  if (!(thrown instanceof NoAnswer)) throw thrown;
  const { reason: unanswered } = thrown;
  if (unanswered === undefined) return undefined;
  return andThen(planWith(facts, schemaOnlyModel(facts)), (outcome) => ({ ...outcome, unanswered }));
}

function planWith(facts: InstanceFacts, model: ObjectModel, read?: Read): Eventually<Outcome> {
  switch (facts.resource.address.mode) {
    case "managed":
      return planUnasked(facts, model);
    case "data":
      return planData(facts, model, read);
    case "ephemeral": {
      const value = model.fromArguments(offlineOrigin(facts.address, "is set by its provider"), false);
      return { action: "open", alternatives: CERTAIN, value: withMarks(value, EPHEMERAL) };
    }
  }
}

export function embeddedSource(provider: ProviderInstance | undefined, type: string): DataSource | undefined {
  const state = provider?.supplier.embedded === true ? provider.state : undefined;
  return state?.kind === "ready" ? state.provider.dataSources?.get(type) : undefined;
}

/** The arguments, with those hidden that the schema calls sensitive or write-only. */
export function markSecretAttributes({ schema: { block }, config }: TypedFacts["written"]): MappingValue {
  const marked = markWriteOnlyAttributes(block, markSensitiveAttributes(block, config));
  // An argument that is not set is no secret.
  return marked === config
    ? config
    : changeMembers(block, marked, (part) => (part.kind === "null" ? withoutMarks(part) : part));
}

/** Stored attributes are decoded only when their instance is planned. */
export function unreadableState(thrown: unknown, address: string, stored: StoredInstance | undefined): Diagnostic {
  const range = stored?.attributes.range;
  if (thrown instanceof Refusal) return { ...thrown.at(range), hideSource: true };
  if (!(thrown instanceof ValueError) || stored === undefined) throw thrown;
  return {
    ...error("Invalid state file", `The stored attributes of ${address} do not fit its type.`, range),
    hideSource: true,
  };
}

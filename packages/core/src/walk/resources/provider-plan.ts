import { identical } from "@tfwalk/hcl/values/identical";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { SECRET_TYPE, SENSITIVE } from "@tfwalk/hcl/values/marks";
import type { Origin } from "@tfwalk/hcl/values/origin";
import { hasSecretType } from "@tfwalk/hcl/values/report";
import { isMapping, isSequence, nullValue, type MappingValue, type Value } from "@tfwalk/hcl/values/value";
import type { Verdict } from "../../changes/change";
import type { Resource } from "../../config/model";
import { likelyAtApply } from "../../evaluation/unknowns";
import { andThen, type Eventually } from "../../promises";
import type { CurrentObject, PlannedObject } from "../../providers/resources";
import { impliedType } from "../../schemas/implied-type";
import { copyMarks } from "../../schemas/marks";
import { attributeAt, changeMembers, partAt, type ValuePath } from "../../schemas/parts";
import { withOrigins, type OriginOf } from "../../schemas/planned";
import { proposedValue } from "../../schemas/proposed";
import type { BlockSchema } from "../../schemas/schema";
import { withIgnoredChanges } from "./ignore-changes";
import type { TypedFacts } from "./outcome";
import { unmarked, type ProviderTalk } from "./provider-talk";
import { finishObject } from "./schema-only";

/** What a provider plans for one configuration. */
export interface ProviderPlan extends Pick<Verdict, "action" | "reason" | "replacePaths" | "changedArguments"> {
  readonly value: MappingValue;
}

/** One request. With no `prior`, it is for a new object. */
export function askForPlan(
  talk: ProviderTalk,
  facts: TypedFacts,
  config: MappingValue,
  prior?: CurrentObject,
  bytes = prior?.private,
): Eventually<PlannedObject> {
  const { resource } = facts;
  const { block } = facts.written.schema;
  const plain = unmarked(config);
  const old = prior && unmarked(prior.value);
  const request = {
    type: resource.address.type,
    prior: old ?? nullValue(impliedType(block)),
    proposed: proposedValue(block, old, plain),
    config: plain,
    private: bytes,
  };
  return andThen(talk.resources.plan(request), (answer) => {
    const { planned, requiresReplace, legacyTypeSystem, private: next } = talk.resultOf(answer);
    const kept = legacyTypeSystem && old !== undefined ? keepIgnored(resource, block, planned, old) : planned;
    const restored = withMarksOf(block, withOrigins(kept, config, originsFor(facts, talk)), config, plain);
    return { planned: finishObject(block, restored), requiresReplace, private: next, legacyTypeSystem };
  });
}

/** Asks what becomes of an object, as OpenTofu does. `config` is taken as it is, whatever tfwalk does not know of it. */
export async function planOnce(
  talk: ProviderTalk,
  facts: TypedFacts,
  config: MappingValue,
  prior: CurrentObject,
  isForced: boolean,
): Promise<ProviderPlan> {
  const { resource, stored } = facts;
  const { block } = facts.written.schema;
  if (stored?.tainted === true) {
    const { planned: value } = await askForPlan(talk, facts, config);
    return {
      action: "replace",
      reason: "replace_because_tainted",
      value,
      changedArguments: changedIn(block, config, value, prior.value),
    };
  }

  const wanted = withIgnoredChanges(resource, block, config, prior.value);
  const first = await askForPlan(talk, facts, wanted, prior);
  const changedArguments = changedIn(block, wanted, first.planned, prior.value);
  // These reach the caller, and a provider may give the same paths again, so each is copied.
  const replacePaths = first.requiresReplace
    .filter((path) => forcesReplacement(block, path, first.planned, prior.value))
    .map((path) => [...path]);
  if (isForced || replacePaths.length > 0) {
    // The new object starts from nothing, and ignores no change.
    const { planned: value } = await askForPlan(talk, facts, config, undefined, first.private);
    const reason = isForced ? "replace_by_request" : "replace_because_cannot_update";
    return { action: "replace", reason, replacePaths, value, changedArguments };
  }
  const isSame = isEqual(first.planned, prior.value) && hasSameSecrets(first.planned, prior.value);
  return { action: isSame ? "no-op" : "update", value: first.planned, changedArguments };
}

/** The older provider SDK may plan a change that the configuration ignores. */
function keepIgnored(
  resource: Resource,
  schema: BlockSchema,
  planned: MappingValue,
  prior: MappingValue,
): MappingValue {
  return resource.ignoreChanges === "all" ? prior : withIgnoredChanges(resource, schema, planned, prior);
}

function originsFor({ address, written: { config } }: TypedFacts, { isRemote }: ProviderTalk): OriginOf {
  // A plugin that is given an unknown cannot compute from it, where OpenTofu might have given it the value.
  const isExact = config.origin?.offline !== true || !isRemote;
  return (name) =>
    isExact ? atApply(`${address}.${name}`) : likelyAtApply(`${address}.${name}`, "is set by its provider");
}

export function atApply(subject: string, reason = "is decided during apply"): Origin {
  return { subject, reason, offline: false };
}

/** An argument that the provider hands back untouched keeps all that tfwalk knows of it. */
function withMarksOf(
  schema: BlockSchema,
  planned: MappingValue,
  config: MappingValue,
  plain: MappingValue,
): MappingValue {
  if (config === plain) return planned;
  return changeMembers(schema, planned, (part, name) => {
    const [written, given] = [config.entries.get(name), plain.entries.get(name)];
    const isUntouched = given === part || (part.whollyKnown && given !== undefined && identical(given, part));
    if (written !== undefined && isUntouched) return written;
    // An attribute of dynamic type may take its type from an argument, as the `output` of terraform_data does.
    const isBare = (part.kind === "unknown" || part.kind === "null") && part.depth > 0;
    const mayEcho = isBare && schema.attributes.get(name)?.type.kind === "dynamic" && hasSecretType(config);
    return copyMarks(mayEcho ? withMarks(part, SECRET_TYPE) : part, written);
  });
}

function forcesReplacement(schema: BlockSchema, path: ValuePath, planned: Value, prior: Value): boolean {
  const follow = (start: Value): Value | undefined =>
    path.reduce<Value | undefined>((part, key) => (part?.kind === "unknown" ? part : partAt(part, key)), start);
  const [after, before] = [follow(planned), follow(prior)];
  return !isEqual(after ?? nullValue(), before ?? nullValue()) || attributeAt(schema, path)?.writeOnly === true;
}

function isEqual(first: Value, second: Value): boolean {
  return (first.kind === "null" && second.kind === "null") || (first.whollyKnown && identical(first, second));
}

function changedIn(schema: BlockSchema, config: MappingValue, planned: MappingValue, prior: MappingValue): string[] {
  return [...planned.entries].flatMap(([name, part]) => {
    const isComputed = schema.attributes.get(name)?.computed === true && config.entries.get(name)?.kind === "null";
    const old = prior.entries.get(name);
    return isComputed || (old !== undefined && part.whollyKnown && identical(part, old)) ? [] : name;
  });
}

/** A part that only becomes sensitive, or stops being so, makes an update. */
function hasSameSecrets(after: Value, before: Value | undefined): boolean {
  if (before === undefined || ((after.deepMarks | before.deepMarks) & SENSITIVE) === 0) return true;
  if (((after.marks ^ before.marks) & SENSITIVE) !== 0) return false;
  const parts = isSequence(after) ? after.items.entries() : isMapping(after) ? after.entries : [];
  return [...parts].every(([key, part]) => hasSameSecrets(part, partAt(before, key)));
}

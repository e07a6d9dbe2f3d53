import { commonValue } from "@tfwalk/hcl/values/common";
import { mayBeEqual } from "@tfwalk/hcl/values/equality";
import { identical } from "@tfwalk/hcl/values/identical";
import { isInexact } from "@tfwalk/hcl/values/inexact";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { AS_STORED, INEXACT } from "@tfwalk/hcl/values/marks";
import type { Origin } from "@tfwalk/hcl/values/origin";
import { dynamicType } from "@tfwalk/hcl/values/type";
import { unknownValue, type MappingValue, type Value } from "@tfwalk/hcl/values/value";
import { CERTAIN, type Action } from "../../changes/change";
import { offlineOrigin } from "../../evaluation/unknowns";
import { andThen, type Eventually } from "../../promises";
import type { CurrentObject } from "../../providers/resources";
import { copyMarks } from "../../schemas/marks";
import { changeMembers, changeParts, partAt } from "../../schemas/parts";
import type { BlockSchema } from "../../schemas/schema";
import { isIgnored } from "./compare";
import type { Outcome, TypedFacts } from "./outcome";
import { askForPlan, planOnce, type ProviderPlan } from "./provider-plan";
import { NoAnswer, unmarked, type ProviderTalk } from "./provider-talk";
import { withMocked } from "./schema-only";

const BY_EXTENT: readonly Action[] = ["no-op", "update", "replace"];

/** Lets its provider plan a managed instance. Throws NoAnswer. */
export function planAsked(talk: ProviderTalk, facts: TypedFacts): Eventually<Outcome> {
  const { resource, stored, importing, written } = facts;
  return andThen(talk.resources.validate("managed", resource.address.type, unmarked(written.config)), (verdict) => {
    talk.resultOf(verdict);
    if (stored !== undefined || importing !== undefined) return planExisting(talk, facts);
    return andThen(askForPlan(talk, facts, written.config), ({ planned }): Outcome => {
      return { action: "create", alternatives: CERTAIN, value: withMocked(facts, planned) };
    });
  });
}

/**
 * Where the arguments hold something that OpenTofu would know and tfwalk does not, the provider is asked twice: as if
 * that were what the state has, and as if it had changed.
 */
async function planExisting(talk: ProviderTalk, facts: TypedFacts): Promise<Outcome> {
  const { address, resource, stored, forced } = facts;
  const { config, schema } = facts.written;
  const prior = stored === undefined ? imported(talk, facts) : await talk.upgrade(stored, schema.block);
  const finish = (plan: ProviderPlan, alternatives: readonly Action[], value = plan.value): Outcome => ({
    action: plan.action,
    reason: plan.reason,
    replacePaths: plan.replacePaths,
    changedArguments: plan.changedArguments,
    alternatives,
    value: withMocked(facts, value),
    before: prior.value,
  });

  const mayDiffer = config.origin?.offline === true || isInexact(config);
  const isOpen = mayDiffer || forced === "maybe";
  const restsOnState = (config.deepMarks & AS_STORED) !== 0 || forced === "unlikely";
  if (!isOpen && !restsOnState) {
    return finish(await planOnce(talk, facts, config, prior, forced === "yes"), CERTAIN);
  }
  const lacking = offlineOrigin(address, "may change, depending on a value that tfwalk lacks");
  const least = await planOnce(
    talk,
    facts,
    asIfUnchanged(config, prior.value) as MappingValue,
    prior,
    forced === "yes",
  );
  const most = await planOnce(talk, facts, asIfChanged(config, lacking) as MappingValue, prior, forced !== "no");
  const possible = BY_EXTENT.slice(BY_EXTENT.indexOf(least.action), BY_EXTENT.indexOf(most.action) + 1);
  if (!isOpen) {
    const others = possible.filter((action) => action !== least.action);
    const value = others.length === 0 ? least.value : markWhatMayChange(schema.block, least.value, most.value);
    return { ...finish(least, others, value), presumed: others.length > 0 };
  }
  const written = await planOnce(talk, facts, config, prior, forced !== "no" && forced !== "unlikely");
  const value = changeMembers(schema.block, written.value, (part, name) => {
    const origin = { ...lacking, subject: `${address}.${name}` };
    const isAsWritten = part === config.entries.get(name) && !isIgnored(resource, name);
    return isAsWritten
      ? part
      : commonValue(least.value.entries.get(name) ?? part, most.value.entries.get(name) ?? part, origin);
  });
  if (possible.length <= 1) return finish({ ...least, changedArguments: most.changedArguments }, CERTAIN, value);
  // A trigger that may fire is no reason to assume an update.
  const action = mayDiffer ? "update" : least.action;
  return finish(
    { action, value, changedArguments: most.changedArguments },
    possible.filter((other) => other !== action),
  );
}

function imported({ resources }: ProviderTalk, { resource, importing }: TypedFacts): CurrentObject {
  const value =
    importing?.id === undefined ? undefined : resources.importedObject?.(resource.address.type, importing.id);
  if (value === undefined) throw new NoAnswer("would have to import the object first");
  return { value };
}

/** `value`, with what `stored` has in place of each part that tfwalk lacks, or whose form it does not know. */
function asIfUnchanged(value: Value, stored: Value | undefined): Value {
  if (stored === undefined || (value.origin?.offline !== true && !isInexact(value))) return value;
  const isWhole = value.kind === "unknown" || value.kind === "set" || (value.marks & INEXACT) !== 0;
  if (isWhole && mayBeEqual(value, stored)) return withMarks(copyMarks(stored, value), value.marks & AS_STORED);
  return changeParts(value, (part, key) => asIfUnchanged(part, partAt(stored, key)));
}

/** `value`, with an unknown in place of each part whose form is uncertain, or that rests on an object which may change. */
function asIfChanged(value: Value, origin: Origin): Value {
  if ((value.deepMarks & (INEXACT | AS_STORED)) === 0 || value.kind === "unknown") return value;
  if ((value.marks & (INEXACT | AS_STORED)) === 0) return changeParts(value, (part) => asIfChanged(part, origin));
  return withMarks(unknownValue(isInexact(value) ? dynamicType : value.type, origin), value.deepMarks);
}

function markWhatMayChange(schema: BlockSchema, presumed: MappingValue, otherwise: MappingValue): MappingValue {
  return changeMembers(schema, presumed, (part, name) => {
    const other = otherwise.entries.get(name);
    return other?.whollyKnown === true && identical(part, other) ? part : withMarks(part, AS_STORED);
  });
}

import { valueKey } from "@tfwalk/hcl/values/identical";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { AS_STORED, NO_MARKS } from "@tfwalk/hcl/values/marks";
import { isMissedOffline } from "@tfwalk/hcl/values/origin";
import { isMapping, type Value } from "@tfwalk/hcl/values/value";
import { strongest } from "../../changes/certainty";
import { CERTAIN, isCertain, type Verdict } from "../../changes/change";
import { bodyValue } from "../../evaluation/body";
import { likelyAtApply, offlineOrigin } from "../../evaluation/unknowns";
import type { ProviderProblem } from "../../providers/problem";
import type { DataSource } from "../../providers/provider";
import { copyMarks } from "../../schemas/marks";
import { changeMembers } from "../../schemas/parts";
import { plannedAtApply } from "../../schemas/planned";
import type { ProviderInstance } from "../providers/provider-instance";
import type { InstanceFacts, Outcome, TypedFacts } from "./outcome";
import { atApply } from "./provider-plan";
import { NoAnswer, unmarked, type ProviderTalk } from "./provider-talk";
import { finishObject, withMocked } from "./schema-only";
import type { ObjectModel } from "./unasked";

/** Reads a data source whose arguments are wholly known. Undefined where it is not read here. */
export type Read = () => Promise<Value> | undefined;

/** Plans a data source, which is read now unless it waits for a change. `model` serves where nothing reads it. */
export async function planData(facts: InstanceFacts, model: ObjectModel, read: Read | undefined): Promise<Outcome> {
  const { address, written, waits, mocked } = facts;
  const args = written.kind === "typed" ? written.config : bodyValue(written.body);
  const timing = timingOf(facts, args);
  if (waits === "yes" || waits === "maybe" || (!args.whollyKnown && !isMissedOffline(args.origin))) {
    return { ...timing, value: unreadUntilApply(facts, model, args, isCertain(timing)) };
  }
  const basis = waits === "unlikely" || (args.deepMarks & AS_STORED) !== 0 ? AS_STORED : NO_MARKS;
  const answer = mocked === undefined && args.whollyKnown ? read?.() : undefined;
  if (answer !== undefined) return { ...timing, value: withMarks(await answer, basis) };
  if (model.stored !== undefined && model.differing.length === 0) {
    const unread = mocked === undefined ? "from-state" : undefined;
    return { ...timing, value: withMarks(model.fromState(), basis), before: model.stored, unread };
  }
  const origin = {
    ...offlineOrigin(address, "comes from a data source that tfwalk does not read"),
    dataSource: address,
  };
  return { ...timing, value: model.fromArguments(origin, false), unread: mocked === undefined ? "unknown" : undefined };
}

/** Whether the apply reads it. */
function timingOf({ waits, resource }: InstanceFacts, { whollyKnown, origin }: Value): Verdict {
  const byArguments = whollyKnown ? "no" : origin?.offline === true ? "maybe" : "yes";
  const certainty = strongest([waits, byArguments]);
  const isLikely = certainty === "yes" || waits === "maybe" || origin?.likelyAtApply === true;
  const reason = !isLikely
    ? "read_because_check_nested"
    : whollyKnown
      ? "read_because_dependency_pending"
      : "read_because_config_unknown";
  if (certainty === "yes" || resource.check !== undefined) return { action: "read", alternatives: CERTAIN, reason };
  if (isLikely) return { action: "read", alternatives: ["no-op"] };
  return { action: "no-op", alternatives: certainty === "no" ? CERTAIN : ["read"], presumed: certainty === "unlikely" };
}

function unreadUntilApply(facts: InstanceFacts, model: ObjectModel, args: Value, isSure: boolean): Value {
  const { address, written, waits } = facts;
  if (isSure && written.kind === "typed") {
    const { block } = written.schema;
    const planned = plannedAtApply(block, written.config, (name) =>
      atApply(`${address}.${name}`, "is read during apply"),
    );
    return finishObject(block, withMocked({ ...facts, written }, planned));
  }
  const isMissed = !isSure && (waits === "maybe" || isMissedOffline(args.origin));
  const origin = isMissed
    ? offlineOrigin(address, "may be read only during apply")
    : likelyAtApply(address, "is read during apply");
  return model.fromArguments(origin, false);
}

/** For a data source that only computes, such as `aws_iam_policy_document`. Its promise rejects with NoAnswer. */
export function readByProvider(talk: ProviderTalk, { resource, written: { schema, config } }: TypedFacts): Read {
  const { resources } = talk;
  const { type } = resource.address;
  const read = async (): Promise<Value> => {
    talk.resultOf(await resources.validate("data", type, unmarked(config)));
    return finishObject(
      schema.block,
      copyMarks(talk.resultOf(await resources.readData(type, unmarked(config))), config),
    );
  };
  return () => (resources.isPure(type) ? read() : undefined);
}

/** For a data source of an embedded provider, such as `data "func"`. Its promise rejects with NoAnswer. */
export function readEmbedded(
  { resource, written: { schema, config } }: TypedFacts,
  { provider, source }: { readonly provider: ProviderInstance; readonly source: DataSource },
  report: (problem: ProviderProblem) => void,
  hidesLog: boolean,
): Read {
  return async () => {
    const key = `${resource.address.type}(${valueKey(config)})`;
    const reading = provider.reads.get(key) ?? source.read(unmarked(config), { hidesLog });
    provider.reads.set(key, reading);
    const { value, problems } = await reading;
    problems.forEach(report);
    if (value === undefined || !isMapping(value)) throw new NoAnswer(undefined);
    return changeMembers(schema.block, config, (part, name) =>
      schema.block.attributes.get(name)?.computed === true && part.kind === "null"
        ? (value.entries.get(name) ?? part)
        : part,
    );
  };
}

import { hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { valueKey } from "@tfwalk/hcl/values/equality";
import { unmarkDeep, withMarks } from "@tfwalk/hcl/values/marking";
import { SECRET } from "@tfwalk/hcl/values/marks";
import type { Origin } from "@tfwalk/hcl/values/origin";
import { isMapping, objectValue, unknownValue, type MappingValue, type Value } from "@tfwalk/hcl/values/value";
import type { DataSource } from "../../providers/provider";
import type { CallQueue } from "../providers/call-queue";
import { placeProblem } from "../providers/problems";
import type { ProviderInstance } from "../providers/provider-instance";
import { fitToSchema } from "../schema";
import { offlineOrigin, PLACEHOLDER } from "../unknowns";
import type { Certainty, InstanceFacts, Outcome } from "./outcome";

export interface DataRequest {
  readonly facts: InstanceFacts;
  readonly provider: ProviderInstance;
  readonly source: DataSource;
  /** Whether something that it depends on is going to change, which puts the read off until apply. */
  readonly waits: Certainty;
  readonly showSensitive: boolean;
}

/** Reads a data source of an embedded provider, such as `data "func"`. */
export function readData({ facts, provider, source, waits, showSensitive }: DataRequest, queue: CallQueue): Outcome {
  const { body, resource, address } = facts;
  const diagnostics: Diagnostic[] = [];
  const outcome = (value: Value): Outcome => ({ value, action: "read", changes: "no", diagnostics });
  const config = fitToSchema(body, source.schema, resource.range, diagnostics);
  if (hasErrors(diagnostics)) return outcome(PLACEHOLDER);
  if (!config.whollyKnown || waits !== "no") {
    const atApply: Origin = { subject: address, reason: "is read during apply", offline: false };
    const origin =
      waits === "maybe" ? offlineOrigin(address, "may be read only during apply") : (config.origin ?? atApply);
    return outcome(withComputed(config, source, (_, type) => unknownValue(type, origin)));
  }

  const key = `${resource.address.type}(${valueKey(config)})`;
  const answer = queue.ask(provider.reads, key, () => source.read(unmarkDeep(config) as MappingValue));
  const hide = provider.hidesMessages || ((config.deepMarks & SECRET) !== 0 && !showSensitive);
  for (const problem of answer?.problems ?? []) diagnostics.push(placeProblem(problem, body, resource.range, hide));
  const read = answer?.value;
  if (read === undefined || !isMapping(read)) return outcome(PLACEHOLDER);
  return outcome(withComputed(config, source, (name) => read.entries.get(name) ?? PLACEHOLDER));
}

function withComputed(
  config: MappingValue,
  { schema }: DataSource,
  compute: (name: string, type: Value["type"]) => Value,
): Value {
  const entries = new Map(config.entries);
  for (const [name, { computed, type }] of schema.attributes) {
    if (computed === true && entries.get(name)?.kind === "null") entries.set(name, compute(name, type));
  }
  return withMarks(objectValue(entries), config.marks);
}

import type { Origin } from "@tfwalk/hcl/values/origin";
import type { Value } from "@tfwalk/hcl/values/value";
import { CERTAIN, type Action } from "../../changes/change";
import { likelyAtApply, offlineOrigin } from "../../evaluation/unknowns";
import { movesBetweenTypes } from "../../state/state";
import type { InstanceFacts, Outcome } from "./outcome";

/** What tfwalk can say of a managed instance's object where no provider is asked. */
export interface ObjectModel {
  /** Undefined where there is none, or it cannot be read. */
  readonly stored: Value | undefined;
  /** The written arguments that differ from the stored object, or may. */
  readonly differing: readonly string[];
  /** Arguments that the stored object has a value for, and the block does not set. Each may be a default. */
  readonly unset: readonly string[];
  /** The object that has only the written arguments. With `mayStay`, an ignored one that differs is unknown too. */
  fromArguments(origin: Origin, mayStay: boolean): Value;
  fromState(): Value;
}

const UNDECIDED: readonly Action[] = ["no-op", "replace"];
const UNLIKELY: readonly Action[] = ["update", "replace"];

/** Plans a managed instance with no provider, which alone could choose between no change, an update and a replacement. */
export function planUnasked({ address, stored, importing, forced }: InstanceFacts, model: ObjectModel): Outcome {
  const created = (): Value => model.fromArguments(likelyAtApply(address, "is set by its provider"), false);
  const changed = (reason: string): Value => model.fromArguments(offlineOrigin(address, reason), true);
  if (stored === undefined && importing === undefined)
    return { action: "create", alternatives: CERTAIN, value: created() };

  const { stored: before, differing, unset } = model;
  const changedArguments = [...differing, ...unset].sort();
  if (stored?.tainted === true || forced === "yes") {
    return { action: "replace", alternatives: CERTAIN, value: created(), before, changedArguments };
  }
  if (stored === undefined) return { action: "no-op", alternatives: UNLIKELY, value: changed("is read by the import") };
  const isSame = before !== undefined && differing.length === 0 && !movesBetweenTypes(stored);
  if (isSame && forced !== "maybe") {
    return {
      action: "no-op",
      alternatives: UNLIKELY,
      presumed: true,
      value: model.fromState(),
      before,
      changedArguments,
    };
  }
  const value = changed("may be changed by its provider, as the instance may differ from its state");
  if (isSame) return { action: "no-op", alternatives: UNLIKELY, value, before, changedArguments };
  return { action: "update", alternatives: UNDECIDED, value, before, changedArguments };
}

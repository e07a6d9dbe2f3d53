import type { Origin } from "@tfwalk/hcl/values/origin";
import { dynamicType } from "@tfwalk/hcl/values/type";
import { unknownValue, type UnknownValue } from "@tfwalk/hcl/values/value";

/** As the object of a sentence: "aws_vpc.main.id, which is set by its provider". */
export function describeOrigin(origin: Origin | undefined): string {
  return origin === undefined ? "a value that is decided during apply" : `${origin.subject}, which ${origin.reason}`;
}

export function offlineOrigin(subject: string, reason: string): Origin {
  return { subject, reason, offline: true };
}

/** For what only a provider could know, and as a rule does not know either until the apply. */
export function likelyAtApply(subject: string, reason: string): Origin {
  return { subject, reason, offline: true, likelyAtApply: true };
}

export function offlineUnknown(subject: string, reason: string): UnknownValue {
  return unknownValue(dynamicType, offlineOrigin(subject, reason));
}

/** Stands for a value that is never shown: in a pass that will be dropped, or while a block is only being checked. */
export const PLACEHOLDER = offlineUnknown("a value", "is not evaluated");

/** Where an unknown came from. */
export interface Origin {
  /** Such as `aws_vpc.main.id`, `var.region` or `timestamp()`. */
  readonly subject: string;
  /** Why it is unknown, as the end of a sentence about the subject: "is decided during apply". */
  readonly reason: string;
  /** OpenTofu might have known it, with its providers, credentials and network. */
  readonly offline: boolean;
  /** @internal It is offline only in that a provider could know it early. As a rule it is decided during apply. */
  readonly likelyAtApply?: true | undefined;
  /** @internal The type of the resource whose attribute it is, where that type has no schema. */
  readonly untypedResource?: string | undefined;
  /** @internal The data source instance that it is a result of. */
  readonly dataSource?: string | undefined;
}

/** An offline origin wins, because the part that OpenTofu knows may be the one that decides the result. */
export function joinOrigins(first: Origin | undefined, second: Origin | undefined): Origin | undefined {
  return first === undefined || (second !== undefined && weightOf(second) > weightOf(first)) ? second : first;
}

/** Whether OpenTofu would probably have known it. */
export function isMissedOffline(origin: Origin | undefined): origin is Origin {
  return origin?.offline === true && origin.likelyAtApply !== true;
}

function weightOf({ offline, likelyAtApply }: Origin): number {
  if (!offline) return 0;
  return likelyAtApply ? 1 : 2;
}

/** Where an unknown came from. */
export interface Origin {
  /** Such as `aws_vpc.main.id`, `var.region` or `timestamp()`. */
  readonly subject: string;
  /** Why it is unknown, as the end of a sentence about the subject: "is decided during apply". */
  readonly reason: string;
  /** OpenTofu might have known it, with its providers, credentials and network. */
  readonly offline: boolean;
}

/** An offline origin wins, because the part that OpenTofu knows may be the one that decides the result. */
export function joinOrigins(first: Origin | undefined, second: Origin | undefined): Origin | undefined {
  return first === undefined || (!first.offline && second?.offline === true) ? second : first;
}

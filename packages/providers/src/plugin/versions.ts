import { satisfies, type Constraint } from "@tfwalk/core/config/versions";

/** Whether OpenTofu would install this version of a provider. Its rules differ a little from those for modules. */
export function isAllowed(version: string, constraints: readonly Constraint[]): boolean {
  if (version.includes("-")) {
    // A prerelease must be asked for by its exact name.
    const exact = constraints.filter(({ operator }) => operator === "=");
    const [release = ""] = version.split("-");
    const others = constraints.filter(({ operator }) => operator !== "=" && operator !== "!=");
    return exact.length > 0 && satisfies(version, exact) && isAllowed(release, others);
  }
  return satisfies(version, constraints.map(withMinor));
}

/** For a provider, `~> 1` means `~> 1.0`. */
function withMinor(constraint: Constraint): Constraint {
  const { operator, version } = constraint;
  return version.numbers.length === 1
    ? { operator, version: { ...version, numbers: [...version.numbers, 0] } }
    : constraint;
}

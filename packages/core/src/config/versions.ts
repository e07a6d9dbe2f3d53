import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";

// These are not npm's ranges: `~> 1.2` allows 1.9, `1.2` is exactly 1.2.0, and `!=` exists.

interface Version {
  /** As many as were written. */
  readonly numbers: readonly number[];
  readonly prerelease: string | undefined;
}

export interface Constraint {
  readonly operator: string;
  readonly version: Version;
}

const OPERATOR = /^(~>|>=|<=|!=|=|>|<)?\s*/;
const VERSION = /^v?(\d+(?:\.\d+)*)(?:-?([a-z~][\w.~-]*)|-(\d[\w.~-]*))?(?:\+[\w.~-]+)?$/i;

/** Undefined where the text is malformed. */
export function parseConstraints(text: string): readonly Constraint[] | undefined {
  const constraints: Constraint[] = [];
  for (const part of text.split(",").map((untrimmed) => untrimmed.trim())) {
    const version = parseVersion(part.replace(OPERATOR, ""));
    if (version === undefined) return undefined;
    constraints.push({ operator: OPERATOR.exec(part)?.[1] ?? "=", version });
  }
  return constraints;
}

export function satisfies(text: string, constraints: readonly Constraint[]): boolean {
  const version = parseVersion(text);
  return version !== undefined && constraints.every((constraint) => meets(version, constraint));
}

const OPERATOR_ORDER = [">", ">=", "=", "~>", "<=", "<", "!="];

/** The spelling of a lock file and of a plan's JSON: in order of version, with no repeat. */
export function formatConstraints(constraints: readonly Constraint[]): string {
  const sorted = constraints.toSorted(
    (left, right) =>
      compareReleases(left.version, right.version) ||
      comparePrereleases(left.version.prerelease, right.version.prerelease) ||
      OPERATOR_ORDER.indexOf(left.operator) - OPERATOR_ORDER.indexOf(right.operator) ||
      right.version.numbers.length - left.version.numbers.length,
  );
  const texts = sorted.map(({ operator, version: { numbers, prerelease } }) => {
    const length = operator === "~>" && numbers.length < 3 ? 2 : 3;
    const release = Array.from({ length }, (_, at) => numbers[at] ?? 0).join(".");
    return `${operator === "=" ? "" : `${operator} `}${release}${prerelease === undefined ? "" : `-${prerelease}`}`;
  });
  return [...new Set(texts)].join(", ");
}

export function invalidConstraint(range: Range): Diagnostic {
  return error("Invalid version constraint", 'Write it as text, such as "1.2.0", "~> 1.2" or ">= 1.2, < 2.0".', range);
}

function parseVersion(text: string): Version | undefined {
  const [, numbers, word, counter] = VERSION.exec(text) ?? [];
  return numbers === undefined ? undefined : { numbers: numbers.split(".").map(Number), prerelease: word ?? counter };
}

function meets(version: Version, { operator, version: bound }: Constraint): boolean {
  const release = compareReleases(version, bound);
  const order = release || comparePrereleases(version.prerelease, bound.prerelease);
  if (operator === "=" || operator === "!=") return (order === 0) === (operator === "=");
  // A range takes a prerelease only where it names one of the same release.
  if (version.prerelease !== undefined && (bound.prerelease === undefined || release !== 0)) return false;
  if (operator === "~>")
    return order >= 0 && bound.numbers.slice(0, -1).every((n, at) => n === (version.numbers[at] ?? 0));
  return order === 0 ? operator.endsWith("=") : order > 0 === operator.startsWith(">");
}

function compareReleases(left: Version, right: Version): number {
  for (let at = 0; at < Math.max(left.numbers.length, right.numbers.length); at++) {
    const difference = (left.numbers[at] ?? 0) - (right.numbers[at] ?? 0);
    if (difference !== 0) return difference;
  }
  return 0;
}

function comparePrereleases(left: string | undefined, right: string | undefined): number {
  if (left === undefined || right === undefined) return Number(left === undefined) - Number(right === undefined);
  return left.localeCompare(right, "en", { numeric: true });
}

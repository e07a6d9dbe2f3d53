import type { ResourceReport } from "@tfwalk/core/reports/result";
import { ExactNumber, type Data } from "@tfwalk/hcl/values/data";
import type { Origin } from "@tfwalk/hcl/values/origin";
import type { Mask, UnknownPart } from "@tfwalk/hcl/values/report";

export type ArgumentReading =
  | { readonly status: "known"; readonly value: Data }
  /** The block does not set it, or sets it to null. Its provider may still give it a default. */
  | { readonly status: "absent" }
  /** It, a part of it, or what holds it is unknown. */
  | { readonly status: "unknown"; readonly origin: Origin | undefined }
  /** It, or a part of it, is hidden. */
  | { readonly status: "sensitive" };

type Key = string | number;

/**
 * Reads one argument of a resource or a provider configuration, such as `("tags", "Owner")`. The plan must be made with
 * `showValues`. In `values` an unknown attribute is left out like an absent one, and this tells the two apart.
 */
export function readArgument(
  report: Pick<ResourceReport, "address" | "values">,
  ...path: readonly Key[]
): ArgumentReading {
  const { values, address } = report;
  if (values === undefined) {
    throw new TypeError(
      `${address} has no values. Plan with showValues, and pass an instance that the configuration declares.`,
    );
  }
  let [value, unknown, secret]: [Data | undefined, Mask | undefined, Mask | undefined] = [
    values.value,
    values.unknown,
    values.sensitiveParts,
  ];
  for (const key of path) {
    if (unknown === true || (secret === true && value === null)) break;
    [value, unknown, secret] = [partOf(value, key), partOf(unknown, key), partOf(secret, key)];
  }
  if (isHidden(value, secret) && unknown !== true) return { status: "sensitive" };
  if (unknown !== undefined && unknown !== false) {
    const isOnPath = (part: UnknownPart): boolean =>
      part.path.every((key, at) => at >= path.length || String(key) === String(path[at]));
    return { status: "unknown", origin: values.unknownParts?.find(isOnPath)?.origin ?? values.unknownFrom };
  }
  return value === undefined || value === null ? { status: "absent" } : { status: "known", value };
}

function partOf<Whole extends Data | Mask>(whole: Whole | undefined, key: Key): Whole | undefined {
  if (typeof whole !== "object" || whole === null || whole instanceof ExactNumber) return undefined;
  return Object.prototype.propertyIsEnumerable.call(whole, key) ? (Reflect.get(whole, key) as Whole) : undefined;
}

/** A sensitive part is null, unless the plan was asked to show it. */
function isHidden(value: Data | undefined, secret: Mask | undefined): boolean {
  if (typeof secret !== "object") return secret === true && value === null;
  return Object.entries<Mask>(secret).some(([key, part]) => isHidden(partOf(value, key), part));
}

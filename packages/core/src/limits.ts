import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { defaultLanguageLimits, type LanguageLimits } from "@tfwalk/hcl/limits";

export interface Limits extends LanguageLimits {
  /** Bytes of one configuration, variable or mock file. */
  readonly fileSize: number;
  readonly moduleDepth: number;
  /** Bytes of one fetched module's package, packed or unpacked. */
  readonly moduleSize: number;
  /** Milliseconds that fetching one module may take. */
  readonly fetchTime: number;
  readonly vertices: number;
  /** Resource and module instances together. */
  readonly instances: number;
  /** Milliseconds of one call to a script. */
  readonly scriptTime: number;
  /** Bytes that a script may allocate. */
  readonly scriptMemory: number;
  /** Milliseconds that a plugin may take to start or to answer. */
  readonly pluginTime: number;
}

type AddedLater = "runTime" | "moduleSize" | "fetchTime";

/** The limits as callers write them. A program that lists them all must still compile when a release adds one. */
export interface LimitSettings extends Omit<Limits, AddedLater>, Partial<Pick<Limits, AddedLater>> {}

export const defaultLimits: Limits = {
  ...defaultLanguageLimits,
  fileSize: 32 * 2 ** 20,
  moduleDepth: 100,
  moduleSize: 256 * 2 ** 20,
  fetchTime: 120_000,
  vertices: 1_000_000,
  instances: 500_000,
  scriptTime: 3000,
  scriptMemory: 128 * 2 ** 20,
  pluginTime: 60_000,
};

/** A stranger's small file can ask for days of work. */
const CONFINED_RUN_TIME = 60_000;

/** The defaults, with each valid entry of `given` in place of its own. */
export function resolveLimits(
  given: Partial<Limits> = {},
  isConfined = false,
): { limits: Limits; diagnostics: readonly Diagnostic[] } {
  const names = Object.keys(defaultLimits);
  const limits = { ...defaultLimits, ...(isConfined && { runTime: CONFINED_RUN_TIME }) };
  const diagnostics: Diagnostic[] = [];
  for (const [name, value] of Object.entries<unknown>(given)) {
    if (!names.includes(name)) {
      const advice = didYouMean(name, names) || ` The limits are ${names.join(", ")}.`;
      diagnostics.push(error("Invalid limit", `There is no limit named ${name}.${advice}`));
    } else if (typeof value === "number" && Number.isSafeInteger(value) && value > 0) {
      Object.assign(limits, { [name]: value });
    } else if (value !== undefined) {
      diagnostics.push(error("Invalid limit", `The limit ${name} must be a whole number above zero.`));
    }
  }
  return { limits, diagnostics };
}

import { defaultLanguageLimits, type LanguageLimits } from "@tfwalk/hcl/limits";

export interface Limits extends LanguageLimits {
  /** Bytes of one configuration, variable or mock file. */
  readonly fileSize: number;
  readonly moduleDepth: number;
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

export const defaultLimits: Limits = {
  ...defaultLanguageLimits,
  fileSize: 32 * 2 ** 20,
  moduleDepth: 100,
  vertices: 1_000_000,
  instances: 500_000,
  scriptTime: 3000,
  scriptMemory: 128 * 2 ** 20,
  pluginTime: 60_000,
};

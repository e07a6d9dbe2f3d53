import { Refusal } from "./diagnostics/failure";

export interface LanguageLimits {
  /** Levels of expressions, blocks and values. */
  readonly nesting: number;
  /** Bytes of a file that a function reads whole. */
  readonly readSize: number;
  /** The `size` of one value: about the bytes that it takes to write it out. */
  readonly valueSize: number;
  /** Steps of one expression. */
  readonly steps: number;
  /** Milliseconds of one call to the library, or of one command. Only a confined run has this limit by default. */
  readonly runTime: number;
}

/** How much `size` can be compared, converted or copied in about the time of one step. */
export const SIZE_PER_STEP = 64;

export const defaultLanguageLimits: LanguageLimits = {
  nesting: 512,
  readSize: 64 * 2 ** 20,
  valueSize: 64 * 2 ** 20,
  steps: 20_000_000,
  runTime: Number.MAX_SAFE_INTEGER,
};

/** `what` names the thing that is too large, as the start of a sentence: "This value". */
export function limitExceeded(name: string, limit: number, what: string): Refusal {
  const spelt = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return new Refusal(
    `Limit exceeded: ${spelt}`,
    `${what} passes the ${spelt} limit of ${limit}. If that is intended, raise the limit.`,
  );
}

/** A limit's detail quotes no value, so it is safe to show beside a secret. */
export function isLimit({ code }: { readonly code?: string | undefined }): boolean {
  return code === "limit-exceeded";
}

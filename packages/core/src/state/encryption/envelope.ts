/** An encrypted state as OpenTofu writes it. */
export interface Envelope {
  readonly version: string;
  /** What each key provider needs to make its key again, by its address or alias. Each is JSON in base64. */
  readonly meta: ReadonlyMap<string, unknown>;
  /** Undefined where it is missing. */
  readonly data: Buffer | undefined;
}

export interface Derivation {
  readonly salt: Buffer;
  readonly iterations: number;
  readonly hash: "sha256" | "sha512";
  readonly length: number;
}

/** Undefined for any other text, whose reader will say what is wrong with it. */
export function readEnvelope(text: string): Envelope | undefined {
  const root = text.includes('"encryption_version"') ? objectIn(text.trimStart()) : undefined;
  if (typeof root?.encryption_version !== "string") return undefined;
  return {
    version: root.encryption_version,
    meta: new Map(Object.entries(root.meta ?? {})),
    data: bytesOf(root.encrypted_data),
  };
}

/** Reads what `pbkdf2` stored. Undefined where that is damaged. */
export function readDerivation(stored: unknown): Derivation | undefined {
  const {
    salt,
    iterations,
    hash_function: hash,
    key_length: length,
  } = objectIn(bytesOf(stored)?.toString() ?? "") ?? {};
  const saltBytes = bytesOf(salt);
  const isWhole = saltBytes !== undefined && isCount(iterations) && isCount(length);
  return isWhole && (hash === "sha256" || hash === "sha512")
    ? { salt: saltBytes, iterations, hash, length }
    : undefined;
}

function isCount(value: unknown): value is number {
  return typeof value === "number" && Number.isInteger(value) && value > 0;
}

function bytesOf(base64: unknown): Buffer | undefined {
  return typeof base64 === "string" ? Buffer.from(base64, "base64") : undefined;
}

function objectIn(text: string): Readonly<Record<string, unknown>> | undefined {
  try {
    const parsed: unknown = JSON.parse(text);
    return typeof parsed === "object" && parsed !== null ? (parsed as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}

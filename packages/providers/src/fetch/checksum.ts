import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { lazy } from "@tfwalk/hcl/lazy";

export interface Checksum {
  readonly algorithm: string;
  readonly digest: string;
}

const crypto = lazy(() => require("node:crypto") as typeof import("node:crypto"));

const ALGORITHM_BY_LENGTH = new Map([
  [32, "md5"],
  [40, "sha1"],
  [64, "sha256"],
  [128, "sha512"],
]);

/** `sha256:HEX`, or the digest alone, whose length tells the algorithm. */
export function parseChecksum(text: string | null): Checksum | undefined {
  if (text === null) return undefined;
  const [, named, digest = ""] = /^(?:(\w+):)?([\da-f]+)$/.exec(text.toLowerCase()) ?? [];
  const algorithm = ALGORITHM_BY_LENGTH.get(digest.length);
  if (algorithm !== undefined && (named ?? algorithm) === algorithm) return { algorithm, digest };
  throw new ValueError("A source's ?checksum= must be sha256:, sha512:, sha1: or md5: and the whole digest in hex.");
}

export function digestOf(algorithm: string, data: Uint8Array | string): string {
  return crypto().createHash(algorithm).update(data).digest("hex");
}

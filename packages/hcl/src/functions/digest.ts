import { lazy } from "../lazy";

export const nodeCrypto = lazy(() => require("node:crypto") as typeof import("node:crypto"));

export interface Digest {
  readonly algorithm: string;
  readonly encoding: "hex" | "base64";
}

/** Each is a function of text, and with the prefix `file` a function of a file. */
export const DIGESTS: readonly (readonly [name: string, digest: Digest])[] = [
  ["md5", { algorithm: "md5", encoding: "hex" }],
  ["sha1", { algorithm: "sha1", encoding: "hex" }],
  ["sha256", { algorithm: "sha256", encoding: "hex" }],
  ["sha512", { algorithm: "sha512", encoding: "hex" }],
  ["base64sha256", { algorithm: "sha256", encoding: "base64" }],
  ["base64sha512", { algorithm: "sha512", encoding: "base64" }],
];

export function digestOf({ algorithm, encoding }: Digest, chunks: Iterable<string | Uint8Array>): string {
  const hash = nodeCrypto().createHash(algorithm);
  for (const chunk of chunks) hash.update(chunk);
  return hash.digest(encoding);
}

export function describeDigest({ algorithm, encoding }: Digest, subject: string): string {
  return `Gives the ${algorithm.toUpperCase()} hash of ${subject}, in ${encoding === "hex" ? "hexadecimal" : "Base64"}.`;
}

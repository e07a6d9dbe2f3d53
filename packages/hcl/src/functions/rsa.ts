import type { KeyObject } from "node:crypto";
import { ValueError } from "../diagnostics/failure";
import { nodeCrypto } from "./digest";

const OPENSSH_KEY = /^-----BEGIN OPENSSH PRIVATE KEY-----([^-]*)-----END/m;
const OPENSSH_MAGIC = "openssh-key-v1\0";
const LEAST_PADDING = 8;
const LEAST_KEY_BITS = 1024;

/** Undefined unless the text is an RSA private key with no passphrase. */
export function parseRsaKey(text: string): KeyObject | undefined {
  const openssh = OPENSSH_KEY.exec(text)?.[1];
  try {
    const key =
      openssh === undefined
        ? nodeCrypto().createPrivateKey({ key: text, passphrase: "" })
        : nodeCrypto().createPrivateKey({ key: opensshToJwk(Buffer.from(openssh, "base64")), format: "jwk" });
    return key.asymmetricKeyType === "rsa" ? key : undefined;
  } catch {
    return undefined;
  }
}

/** Node cannot read the format that ssh-keygen writes: a row of fields, each after its length. */
function opensshToJwk(bytes: Buffer): Record<string, string> {
  let at = OPENSSH_MAGIC.length;
  function field(): Buffer {
    const start = at + 4;
    at = start + bytes.readUInt32BE(at);
    return bytes.subarray(start, at);
  }
  const [cipher] = [field(), field(), field()];
  at += 4; // the number of keys
  field(); // the public key
  at += 12; // the length of the private part, and its two check numbers
  if (cipher.toString() !== "none" || field().toString() !== "ssh-rsa") return {};
  const integer = (): bigint => BigInt(`0x${field().toString("hex")}`);
  const [n, e, d, qi, p, q] = [integer(), integer(), integer(), integer(), integer(), integer()];
  const parts = Object.entries({ n, e, d, p, q, qi, dp: d % (p - 1n), dq: d % (q - 1n) });
  return { kty: "RSA", ...Object.fromEntries(parts.map(([name, part]) => [name, toBase64Url(part)])) };
}

function toBase64Url(integer: bigint): string {
  const hex = integer.toString(16);
  return Buffer.from(hex.length % 2 === 0 ? hex : `0${hex}`, "hex").toString("base64url");
}

/** Takes the PKCS #1 v1.5 padding off here, because Node 20 refuses to. */
export function decryptRsa(ciphertext: Buffer, key: KeyObject): Buffer {
  const { constants, privateDecrypt } = nodeCrypto();
  if ((key.asymmetricKeyDetails?.modulusLength ?? 0) < LEAST_KEY_BITS) {
    throw new ValueError(`a key of fewer than ${LEAST_KEY_BITS} bits is too weak to use`);
  }
  const mismatch = new ValueError("the ciphertext was not made for this key with PKCS #1 v1.5 padding");
  let padded: Buffer;
  try {
    padded = privateDecrypt({ key, padding: constants.RSA_NO_PADDING }, ciphertext);
  } catch {
    throw mismatch;
  }
  const paddingEnd = padded.indexOf(0, 2);
  if (padded[0] !== 0 || padded[1] !== 2 || paddingEnd < 2 + LEAST_PADDING) throw mismatch;
  return padded.subarray(paddingEnd + 1);
}

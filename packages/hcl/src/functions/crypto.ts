import { ValueError } from "../diagnostics/failure";
import { numberType, stringType } from "../values/type";
import { base64Bytes, looseText } from "./bytes";
import { defineFunction, parameter, type HclFunction } from "./define";
import { describeDigest, digestOf, DIGESTS, nodeCrypto, type Digest } from "./digest";
import { decidedDuringApply } from "./impure";
import { decryptRsa, parseRsaKey } from "./rsa";

const NAMESPACES = new Map([
  ["dns", "6ba7b810-9dad-11d1-80b4-00c04fd430c8"],
  ["url", "6ba7b811-9dad-11d1-80b4-00c04fd430c8"],
  ["oid", "6ba7b812-9dad-11d1-80b4-00c04fd430c8"],
  ["x500", "6ba7b814-9dad-11d1-80b4-00c04fd430c8"],
]);
const UUID = /^([\da-f]{8})-?([\da-f]{4})-?([\da-f]{4})-?([\da-f]{4})-?([\da-f]{12})$/i;

function textDigest(digest: Digest): HclFunction {
  return defineFunction({
    description: describeDigest(digest, "a string"),
    parameters: [parameter("text", stringType)],
    returns: stringType,
    run: (text) => nodeCrypto().hash(digest.algorithm, text, digest.encoding),
  });
}

/** A UUID is 32 bare digits, or has all of its hyphens and may then stand in brackets or after `urn:uuid:`. */
function namespaceBytes(namespace: string): Buffer {
  const uuid = NAMESPACES.get(namespace) ?? namespace.replace(/^(?:urn:uuid:(.{36})|[ -~](.{36})[ -~])$/i, "$1$2");
  if (!UUID.test(uuid) || (uuid.length !== 32 && uuid.length !== 36)) {
    throw new ValueError('the namespace must be "dns", "url", "oid", "x500" or a UUID');
  }
  return Buffer.from(uuid.replaceAll("-", ""), "hex");
}

const uuidv5 = defineFunction({
  description: "Gives the UUID that stands for a name in a namespace.",
  parameters: [parameter("namespace", stringType), parameter("name", stringType)],
  returns: stringType,
  run(namespace, name) {
    const hash = digestOf({ algorithm: "sha1", encoding: "hex" }, [namespaceBytes(namespace), name]);
    const variant = (8 | (parseInt(hash.charAt(16), 16) & 3)).toString(16);
    return `${hash.slice(0, 12)}5${hash.slice(13, 16)}${variant}${hash.slice(17, 32)}`.replace(UUID, "$1-$2-$3-$4-$5");
  },
});

const uuid = defineFunction({
  description: "Gives a random UUID, which is unknown until apply.",
  parameters: [],
  returns: stringType,
  run: () => decidedDuringApply("uuid"),
});

const bcrypt = defineFunction({
  description: "Hashes a password with a random salt, so the result is unknown until apply.",
  parameters: [parameter("text", stringType)],
  variadic: parameter("cost", numberType),
  returns: stringType,
  run: () => decidedDuringApply("bcrypt"),
});

const rsadecrypt = defineFunction({
  description: "Decrypts Base64 ciphertext with an RSA private key.",
  parameters: [parameter("ciphertext", stringType), parameter("privatekey", stringType)],
  returns: stringType,
  run(ciphertext, keyText, context) {
    const bytes = base64Bytes(ciphertext, 0);
    const key = parseRsaKey(keyText);
    if (key === undefined) throw new ValueError("an RSA private key in PEM form, with no passphrase, is required", 1);
    return looseText(decryptRsa(bytes, key), "rsadecrypt", context);
  },
});

export const cryptoFunctions: Readonly<Record<string, HclFunction>> = {
  bcrypt,
  rsadecrypt,
  uuid,
  uuidv5,
  ...Object.fromEntries(DIGESTS.map(([name, digest]) => [name, textDigest(digest)])),
};

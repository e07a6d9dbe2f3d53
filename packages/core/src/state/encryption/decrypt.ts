import type { CipherGCMTypes } from "node:crypto";
import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { SourceFile, type Range } from "@tfwalk/hcl/diagnostics/range";
import { nodeCrypto } from "@tfwalk/hcl/functions/digest";
import { quote } from "@tfwalk/hcl/values/quote";
import { environmentOf } from "../../config/context";
import type { VariableInputs } from "../../config/inputs/inputs";
import type { Config } from "../../config/model";
import { withoutSource } from "../../config/secrets";
import { EncryptionArguments, Stop } from "./arguments";
import { readEnvelope, type Envelope } from "./envelope";
import { ASK_OPENTOFU, Keys } from "./keys";
import { readSettings } from "./settings";

const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const CIPHERS = new Map<number, CipherGCMTypes>([
  [16, "aes-128-gcm"],
  [24, "aes-192-gcm"],
  [32, "aes-256-gcm"],
]);

/**
 * The plain text of a state, which comes back as it is unless it is encrypted. `inputs` are the values of the root
 * variables, where a plan has more than the configuration. No diagnostic shows a line, a passphrase or a key.
 */
export function decryptState(
  source: SourceFile,
  config: Config,
  inputs: VariableInputs = config.inputs,
): SourceFile | Diagnostic {
  const envelope = readEnvelope(source.text);
  if (envelope === undefined) return source;
  try {
    return new SourceFile(source.filename, decrypt(envelope, source.filename, config, inputs).toString());
  } catch (thrown) {
    if (thrown instanceof Stop) return withoutSource(thrown.diagnostic);
    throw thrown;
  }
}

function decrypt(envelope: Envelope, filename: string, config: Config, inputs: VariableInputs): Buffer {
  const unopened = (why: string, range?: Range): Stop =>
    new Stop(error("Encrypted state file", `${filename} is encrypted${why} ${ASK_OPENTOFU}`, range));
  if (envelope.version !== "v0") throw unopened(" in a format that is newer than tfwalk.");
  const environment = environmentOf(config, () => undefined);
  const settings = readSettings(config, environment);
  if ("severity" in settings) throw new Stop(settings);
  const values = new EncryptionArguments(config, settings, inputs, environment);
  const methods = settings.methods
    .map((method) => values.component("method", values.text(method), method))
    .filter(({ type }) => type !== "unencrypted");
  if (methods.length === 0)
    throw unopened(", and neither an encryption block nor TF_ENCRYPTION has a method for the state.");

  const keys = new Keys(envelope, values);
  let hasTriedKey = false;
  for (const { address, attributes, range } of methods.filter(({ type }) => type === "aes_gcm")) {
    const [given, aad] = [attributes.get("keys"), attributes.get("aad")];
    if (given === undefined)
      throw new Stop(error("Missing required argument", `${address} needs the argument keys.`, range));
    const key = keys.givenBy(given);
    const plain = key && envelope.data && open(envelope.data, key, aad && values.bytes(values.value(aad), aad));
    if (plain !== undefined) return plain;
    hasTriedKey ||= key !== undefined;
  }
  const other = keys.outOfReach[0] ?? methods.find(({ type }) => type !== "aes_gcm");
  if (other !== undefined)
    throw unopened(
      ` through ${other.address}, but tfwalk uses only pbkdf2 and aes_gcm, which need no network or program.`,
      other.range,
    );
  const detail = hasTriedKey
    ? `No key opens ${filename}. Either the passphrase is wrong, or the file is damaged.`
    : `${filename} was encrypted through ${[...envelope.meta.keys()].slice(0, 3).map(quote).join(" and ") || "no key provider"}, which no method of the state uses. Add a fallback, or set encrypted_metadata_alias.`;
  throw new Stop(error("Failed to decrypt the state", detail, methods[0]?.range));
}

/** The data is a nonce, the cipher text and a tag. Undefined where the tag does not fit. */
function open(data: Buffer, key: Buffer, aad: Buffer | undefined): Buffer | undefined {
  const cipher = CIPHERS.get(key.length);
  if (cipher === undefined || data.length < NONCE_BYTES + TAG_BYTES) return undefined;
  const decipher = nodeCrypto()
    .createDecipheriv(cipher, key, data.subarray(0, NONCE_BYTES))
    .setAuthTag(data.subarray(-TAG_BYTES));
  if (aad !== undefined) decipher.setAAD(aad);
  const plain = decipher.update(data.subarray(NONCE_BYTES, -TAG_BYTES));
  try {
    return Buffer.concat([plain, decipher.final()]);
  } catch {
    return undefined;
  }
}

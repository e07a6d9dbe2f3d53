import { error, refusal } from "@tfwalk/hcl/diagnostics/diagnostic";
import { nodeCrypto } from "@tfwalk/hcl/functions/digest";
import type { Attribute } from "@tfwalk/hcl/syntax/ast";
import { isMapping } from "@tfwalk/hcl/values/value";
import { Stop, type EncryptionArguments } from "./arguments";
import { readDerivation, type Derivation, type Envelope } from "./envelope";
import type { Component } from "./settings";

/** A state says how long its key takes to derive. This is about 17 times OpenTofu's default, for all its keys together. */
const MOST_ITERATIONS = 10_000_000;
const LONGEST_CHAIN = 100;
const HASH_BYTES = { sha256: 32, sha512: 64 };

export const ASK_OPENTOFU = "Let OpenTofu decrypt it, and give tfwalk the output of `tofu state pull`.";

/** Makes again the keys that a state was encrypted with. */
export class Keys {
  /** The key providers that the state was encrypted through, but that need a network or a program. */
  readonly outOfReach: Component[] = [];
  readonly #envelope: Envelope;
  readonly #arguments: EncryptionArguments;
  readonly #keys = new Map<Component, Buffer | undefined>();
  readonly #chain = new Set<Component>();
  #iterations = 0;

  constructor(envelope: Envelope, values: EncryptionArguments) {
    this.#envelope = envelope;
    this.#arguments = values;
  }

  /** The key that an argument such as `keys` gives. Undefined where the state was not encrypted with it. */
  givenBy(attribute: Attribute): Buffer | undefined {
    const value = this.#arguments.value(attribute);
    if (isMapping(value)) return this.#arguments.bytes(value.entries.get("decryption_key"), attribute);
    const provider = this.#arguments.component("key_provider", value.kind === "string" ? value.value : "", attribute);
    if (this.#chain.has(provider) || this.#chain.size === LONGEST_CHAIN) {
      const detail = `The chain of ${provider.address} leads back to it, or is longer than ${LONGEST_CHAIN}.`;
      throw new Stop(error("Circular reference detected", detail, attribute.range));
    }
    if (!this.#keys.has(provider)) {
      this.#chain.add(provider);
      this.#keys.set(provider, this.#keyOf(provider));
      this.#chain.delete(provider);
    }
    return this.#keys.get(provider);
  }

  #keyOf(provider: Component): Buffer | undefined {
    const alias = provider.attributes.get("encrypted_metadata_alias");
    const stored = this.#envelope.meta.get((alias && this.#arguments.text(alias)) ?? provider.address);
    if (stored === undefined) return undefined;
    if (provider.type !== "pbkdf2") {
      this.outOfReach.push(provider);
      return undefined;
    }
    const derivation = readDerivation(stored);
    if (derivation === undefined) {
      const detail = `What the state holds for ${provider.address} is damaged, or is another key provider's. Use its backup.`;
      throw new Stop(error("Failed to decrypt the state", detail, provider.range));
    }
    const secret = this.#secretOf(provider);
    return secret && this.#derive(secret, derivation);
  }

  #secretOf({ address, attributes, range }: Component): Buffer | undefined {
    const [passphrase, chain] = [attributes.get("passphrase"), attributes.get("chain")];
    if (chain === undefined && passphrase !== undefined) return Buffer.from(this.#arguments.text(passphrase));
    if (chain !== undefined && passphrase === undefined) return this.givenBy(chain);
    const detail = `${address} needs either a passphrase or a chain. Set one in its block, or in TF_ENCRYPTION.`;
    throw new Stop(error("Unable to build encryption key data", detail, range));
  }

  #derive(secret: Buffer, { salt, iterations, hash, length }: Derivation): Buffer {
    // Each hash's worth of the key takes all the iterations again.
    this.#iterations += iterations * Math.ceil(length / HASH_BYTES[hash]);
    if (this.#iterations > MOST_ITERATIONS || length > 1024) {
      const detail = `Its keys take over ${MOST_ITERATIONS} iterations to derive, or are over 1024 bytes long. ${ASK_OPENTOFU}`;
      throw new Stop(refusal("State key too costly", detail));
    }
    return nodeCrypto().pbkdf2Sync(secret, salt, iterations, length, hash);
  }
}

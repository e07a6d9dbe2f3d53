import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { loadConfig } from "../../config/load";
import { decryptState } from "./decrypt";

// OpenTofu 1.11.5 wrote each state, and reads it with these files and this environment. The passphrases open nothing else.
const rows = readFileSync(join(__dirname, "../../../../../fixtures/encrypted-states.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const [plain] = rows;
const main = plain.files["main.tf"];

async function decrypted({ files, env = {}, state }) {
  const config = await loadConfig({ files, env });
  expect(config.diagnostics).toEqual([]);
  return decryptState(
    new SourceFile("state.json", typeof state === "string" ? state : JSON.stringify(state, undefined, 2)),
    config,
  );
}

test.each(rows)("opens a state with $name", async (row) => {
  expect(JSON.parse((await decrypted(row)).text).outputs.o.value).toBe("opened");
});

test.each(['{"version":4,"outputs":{"encryption_version":{}}}', '{"encryption_version":"v0","encry', ""])(
  "leaves %j as it is",
  async (state) => {
    expect((await decrypted({ ...plain, state })).text).toBe(state);
  },
);

const edited = (from, to) => ({ files: { "main.tf": main.replaceAll(from, to) } });
const withState = (changes) => ({ state: { ...plain.state, ...changes } });
function withMeta(changes, name = "key_provider.pbkdf2.a") {
  const stored = JSON.parse(atob(plain.state.meta["key_provider.pbkdf2.a"]));
  return withState({ meta: { [name]: btoa(JSON.stringify({ ...stored, ...changes })) } });
}
const PASSPHRASE = '"hunter2-hunter2-hunter2"';
const data = plain.state.encrypted_data;

test.each([
  [
    "a wrong passphrase",
    edited(PASSPHRASE, '"hunter2-is-not-the-one"'),
    "failed-to-decrypt-the-state",
    /passphrase is wrong/,
  ],
  [
    "changed data",
    withState({ encrypted_data: data.slice(0, 40) + data.slice(44) }),
    "failed-to-decrypt-the-state",
    /damaged/,
  ],
  ["short data", withState({ encrypted_data: "AAAA" }), "failed-to-decrypt-the-state", /damaged/],
  ["no data", withState({ encrypted_data: 1 }), "failed-to-decrypt-the-state", /damaged/],
  ["damaged metadata", withMeta({ hash_function: "md5" }), "failed-to-decrypt-the-state", /damaged/],
  [
    "a renamed key provider",
    withMeta({}, "key_provider.pbkdf2.old"),
    "failed-to-decrypt-the-state",
    /pbkdf2\.old.*alias/,
  ],
  ["endless iterations", withMeta({ iterations: 1e15 }), "state-key-too-costly", /tofu state pull/],
  ["an endless key", withMeta({ iterations: 1, key_length: 1e8 }), "state-key-too-costly", /tofu state pull/],
  ["a newer format", withState({ encryption_version: "v1" }), "encrypted-state-file", /newer/],
  ["no settings", { files: { "main.tf": "" } }, "encrypted-state-file", /TF_ENCRYPTION.*tofu state pull/],
  [
    "a key in the cloud",
    { ...edited("pbkdf2", "aws_kms"), ...withMeta({}, "key_provider.aws_kms.a") },
    "encrypted-state-file",
    /aws_kms\.a.*tofu state pull/,
  ],
  ["an external method", edited("aes_gcm", "external"), "encrypted-state-file", /method\.external\.a/],
  ["no passphrase", edited(`passphrase = ${PASSPHRASE}`, ""), "unable-to-build-encryption-key-data", /TF_ENCRYPTION/],
  [
    "a chain to itself",
    edited(`passphrase = ${PASSPHRASE}`, "chain = key_provider.pbkdf2.a"),
    "circular-reference-detected",
    /leads back/,
  ],
  ["a misspelt key provider", edited("pbkdf2.a", "pbkdf2.b"), "reference-to-undeclared-key-provider", /pbkdf2\.a\?/],
  ["a misspelt method", edited("aes_gcm.a", "aes_gcm.b"), "reference-to-undeclared-encryption-method", /aes_gcm\.a\?/],
  [
    "an unset variable",
    { files: { ...edited(PASSPHRASE, "var.p").files, "p.tf": 'variable "p" {}' } },
    "no-value-for-encryption",
    /var\.p/,
  ],
  ["a passphrase with no quotes", edited(PASSPHRASE, "hunter2.hunter2"), expect.any(String), /left out/],
  [
    "a broken TF_ENCRYPTION",
    { env: { TF_ENCRYPTION: 'key_provider "pbkdf2" "a" { passphrase = "hunter2 }' } },
    expect.any(String),
    /left out/,
  ],
])("%s is one error that shows no secret", async (_, changes, code, detail) => {
  const diagnostic = await decrypted({ ...plain, ...changes });
  expect(diagnostic).toMatchObject({
    severity: "error",
    code,
    detail: expect.stringMatching(detail),
    hideSource: true,
  });
  expect(JSON.stringify(diagnostic)).not.toContain("hunter2");
});

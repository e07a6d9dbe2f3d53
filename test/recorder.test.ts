import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cleanEnv, temporaryFolder } from "./support/cli";

const hasTofu = spawnSync("tofu", ["version"], { env: cleanEnv }).status === 0;
const withTofu = hasTofu || process.env.TFWALK_REQUIRE_TOFU === "1" ? test : test.skip;

const script = join(__dirname, "../scripts/record/main.mjs");
const record = (...args) => spawnSync(process.execPath, [script, ...args], { env: cleanEnv, encoding: "utf8" });
const server = (input) => `resource "terraform_data" "a" { triggers_replace = ${input} }\noutput "o" { value = 1 }\n`;

withTofu("records each kind of fixture, and then finds them the same", () => {
  const folder = temporaryFolder({
    "expressions/context/main.tf": 'resource "terraform_data" "a" {}',
    "expressions/some.jsonl": ['[\\"日本\\", pow(2, 64) + 1, terraform_data.a.id]', "1 + true"]
      .map((expr) => `{"expr":"${expr}"}\n`)
      .join(""),
    "case/main.tf": server(1),
    "case/expected.json": "{}",
    "change/before/main.tf": server(1),
    "change/main.tf": server(2),
    "change/expected.json": "{}",
  });
  const read = (name) => readFileSync(join(folder, name), "utf8");
  expect(record(folder)).toMatchObject({ status: 0, stdout: expect.stringContaining("0 same, 4 changed") });
  expect(read("expressions/some.jsonl")).toMatch(
    /"value":\["日本",18446744073709551617,null\],"type":\["tuple",\["string","number","string"\]\].*\n.*"error":"Invalid operand"/,
  );
  expect(JSON.parse(read("case/expected.json")).plan.outputs.o.value).toBe(1);
  expect(JSON.parse(read("change/expected.json")).graphs.apply).toContain(
    "terraform_data.a -> terraform_data.a (destroy)",
  );
  expect(record("--check", folder)).toMatchObject({ status: 0, stdout: "4 same, 0 changed, 0 failed, 0 skipped\n" });
});

withTofu("--check fails on an answer that differs, and writes nothing", () => {
  const line = '{"expr":"1 + 1","value":3,"type":"number"}\n';
  const folder = temporaryFolder({ "some.jsonl": line });
  cpSync(join(__dirname, "../fixtures/expressions/context"), join(folder, "context"), { recursive: true });
  expect(record("--check", folder)).toMatchObject({ status: 1, stdout: expect.stringContaining('is now {"value":2') });
  expect(readFileSync(join(folder, "some.jsonl"), "utf8")).toBe(line);
});

import { resolve } from "node:path";
import { runCli, temporaryFolder } from "./support/cli";
import { copyOfFixture } from "./support/plugins";

/** An unpacked mirror that holds hashicorp/time, such as the .terraform/providers of fixtures/functions/plugin. */
const mirror = process.env.TFWALK_TEST_PLUGIN_DIR;

if (mirror === undefined)
  process.stderr.write("TFWALK_TEST_PLUGIN_DIR is not set, so the real plugin's tests are skipped.\n");

(mirror === undefined ? describe.skip : describe)("the real time plugin", () => {
  const run = (...args) =>
    runCli([...args, "--plugin-dir", resolve(mirror)], { cwd: copyOfFixture("functions/plugin") });

  test("serves the example", () => {
    expect(run("plan").stdout).toContain('weekday = "Thursday"');
  });

  test("gives a schema that validates with no plugin, and its own checks when it is asked", () => {
    const cwd = temporaryFolder({ "main.tf": 'resource "time_sleep" "a" {\n  create_duration = "soon"\n}' });
    const codes = (...args) =>
      JSON.parse(runCli(["validate", "--json", "--strict", ...args], { cwd }).stdout).diagnostics.map(
        ({ code }) => code,
      );
    expect(codes()).toEqual(["incomplete-answer"]);
    expect(runCli(["schema", "--plugin-dir", resolve(mirror)], { cwd }).stdout).toMatch(
      /hashicorp\/time \S+: 1 type\n/,
    );
    expect(codes()).toEqual([]);
    expect(codes("--ask-providers", "--plugin-dir", resolve(mirror))).toEqual(["from-provider"]);
  });

  test.each([
    [`provider::time::duration_parse("1h30m0.1s").hours * 3`, "4.5000833333333332131331872005830518901348114013671875"],
    [`provider::time::unix_timestamp_parse(1e10).year`, "2286"],
    [`try(provider::time::rfc3339_parse("soon"), "caught")`, '"caught"'],
  ])("gives %s as OpenTofu does", (expression, expected) => {
    expect(run("eval", "-e", expression).stdout.trim()).toBe(expected);
  });
});

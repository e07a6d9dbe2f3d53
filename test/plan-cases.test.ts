import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { tfwalk } from "@tfwalk/cli/test-support/run-in-process";

// Each expected.json holds what `tofu plan` gave for its folder.
const cases = ["cases", "plans"]
  .map((group) => join(__dirname, "../fixtures", group))
  .flatMap((group) => readdirSync(group).map((name) => ({ name, folder: join(group, name) })))
  .filter(({ name }) => !name.startsWith("."))
  .map((found) => ({ ...found, ...JSON.parse(readFileSync(join(found.folder, "expected.json"), "utf8")) }))
  .filter(({ plan, plugins }) => plan !== undefined && !plugins);

async function planned({ folder, args = [], env = {} }) {
  const placed = args.map((arg, at) => (/^--(state|var-file|mock)$/.test(args[at - 1]) ? join(folder, arg) : arg));
  const variables = Object.entries<string>(env).map(([name, value]) => [name, value.replaceAll("${CASE}", folder)]);
  const { status, stdout } = await tfwalk(["plan", folder, "--json", "--show-sensitive", "--no-plugins", ...placed], {
    env: Object.fromEntries(variables),
  });
  const { outputs, diagnostics } = JSON.parse(stdout);
  const errors = diagnostics
    .filter(({ severity }) => severity === "error")
    .map(({ summary, range }) => ({ error: summary, file: range?.filename, line: range?.start.line }));
  return { status, outputs, errors };
}

/** A mask can spell "known" in several ways, so the unknown parts go into the value. */
function withUnknowns(value, unknown) {
  if (unknown === true) return Symbol.for("unknown");
  if (Array.isArray(value)) return value.map((item, at) => withUnknowns(item, unknown?.[at]));
  if (value === null || typeof value !== "object") return value ?? null;
  const keys = Object.keys({ ...value, ...unknown });
  return Object.fromEntries(keys.map((key) => [key, withUnknowns(value[key], unknown?.[key])]));
}

const comparable = (outputs) =>
  Object.fromEntries(
    Object.entries(outputs).map(([name, { value, unknown, sensitive }]) => [
      name,
      { value: withUnknowns(value, unknown), sensitive },
    ]),
  );

test.each(cases.filter(({ plan }) => !plan.error))("$name has OpenTofu's outputs", async (fixture) => {
  const { status, outputs, errors } = await planned(fixture);
  expect({ status, errors }).toEqual({ status: 0, errors: [] });
  expect(comparable(outputs)).toEqual(comparable(fixture.plan.outputs));
});

test.each(cases.filter(({ plan }) => plan.error))("$name has OpenTofu's error", async (fixture) => {
  const { status, errors } = await planned(fixture);
  const { error, file, line } = fixture.plan;
  expect(status).toBe(1);
  expect(errors).toContainEqual(
    expect.objectContaining(
      error.startsWith("Cycle") ? { error: expect.stringMatching(/^Cycle/) } : file ? { error, file, line } : { error },
    ),
  );
});

import { isDeepStrictEqual } from "node:util";
import { affected, load, plan } from "@tfwalk/library/index";
import fc from "fast-check";
import { repository } from "./support/git";

const SOURCES = ["1", "var.v", 'file("a.txt")', "module.m.x", "module.m.y", "module.m", "local.a", "local.b"];

/** Each choice can be made alone, and none can close a cycle. */
const choices = fc.record({
  a: fc.constantFrom(...SOURCES.slice(0, 3)),
  argument: fc.constantFrom("", "p = local.a", "p = var.v"),
  b: fc.constantFrom(...SOURCES.slice(0, 7)),
  first: fc.constantFrom(...SOURCES),
  second: fc.constantFrom(...SOURCES),
  x: fc.constantFrom("1", "var.p"),
  y: fc.constantFrom("2", "var.p", 'templatefile("${path.module}/../a.txt", {})'),
  extra: fc.constantFrom(null, 'output "z" { value = 1 }', 'output "z" { value = var.p }'),
  override: fc.constantFrom(null, "locals { a = 9 }"),
  tfvars: fc.constantFrom(null, "", "v = 2"),
  text: fc.constantFrom("one", "two"),
});

const filesOf = ({ a, argument, b, first, second, x, y, extra, override, tfvars, text }) => ({
  "main.tf": `variable "v" { default = 1 }\nlocals {\na = ${a}\nb = ${b}\n}\nmodule "m" {\nsource = "./m"\n${argument}\n}`,
  "outputs.tf": `output "first" { value = ${first} }\noutput "second" { value = ${second} }`,
  "m/main.tf": `variable "p" { default = 0 }\noutput "x" { value = ${x} }\noutput "y" { value = ${y} }`,
  "m/extra.tf": extra,
  "override.tf": override,
  "terraform.tfvars": tfvars,
  "a.txt": text,
});

test("every output whose value changes is affected", async () => {
  const { folder, commit, edit } = repository({});
  const valuesOf = async () => (await plan(await load(folder, { env: {} }))).outputs;
  let differences = 0;
  const property = fc.asyncProperty(choices, choices, async (base, other) => {
    commit(filesOf(base));
    const before = await valuesOf();
    for (const key of Object.keys(base).filter((key) => base[key] !== other[key])) {
      edit(filesOf({ ...base, [key]: other[key] }));
      const after = await valuesOf();
      const changed = ["first", "second"].filter((name) => !isDeepStrictEqual(before[name].value, after[name].value));
      if (changed.length === 0) continue;
      differences++;
      const { outputs } = await affected(await load(folder, { env: {} }), { since: "HEAD" });
      expect(outputs).toEqual(expect.arrayContaining(changed));
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 8 });
  expect(differences).toBeGreaterThan(10);
});

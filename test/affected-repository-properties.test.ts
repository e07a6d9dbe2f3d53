import { isDeepStrictEqual } from "node:util";
import { affectedRoots, listRoots, load, plan } from "@tfwalk/library/index";
import fc from "fast-check";
import { repository } from "./support/git";
import { backend, block, output, remoteState, thing, variable } from "./support/repository";

const VALUES = [
  "1",
  "var.size",
  "module.m.out",
  'file("../../data/a.txt")',
  'file("${path.module}/${var.name}.txt")',
  '[for name in yamldecode(file("../../data/list.yaml")) : file("${path.module}/${name}")]',
  '[for name in fileset("../../data", "*.txt") : filemd5("../../data/${name}")]',
  'templatefile("../../data/page.tftpl", { up = "../.." })',
  "local.linked",
];
const UPSTREAM = ["data.terraform_remote_state.net.outputs.first", "data.terraform_remote_state.net.outputs.second"];
const pick = fc.constantFrom;

/** Any choice can be changed alone, and none makes a plan fail. */
const choices = fc.record({
  first: pick(...VALUES),
  second: pick(...VALUES),
  app: pick(...VALUES, ...UPSTREAM, ...UPSTREAM),
  db: pick(...VALUES, ...UPSTREAM),
  inModule: pick("1", "var.given", 'file("${path.module}/${var.path}")'),
  argument: pick("../../data/a.txt", "../../data/b.txt"),
  linked: pick("1", "2"),
  a: pick("one", "two"),
  b: pick("one", "two"),
  c: pick(null, "one"),
  listed: pick("a", "b"),
  stray: pick("size = 1", "size = 2", 'size = 1\nname = "../../data/b"', ""),
  prod: pick("size = 1", "size = 2", 'name = "../../data/b"'),
  automatic: pick(null, "size = 3"),
  declared: pick("{}", "{ size = 4 }"),
  shared: pick("1", "2", 'file("../data/b.txt")'),
  input: pick("include.root.locals.shared", "5", "dependency.base.outputs.out"),
  base: pick("1", "2", 'read_terragrunt_config("../root.hcl").locals.shared'),
  generated: pick("1", "2"),
});

function filesOf(choice) {
  const root = (...more: string[]) =>
    [
      variable("size", "default = 0"),
      variable("name", 'default = "../../data/a"'),
      block('module "m"', 'source = "../../modules/m"', "given = var.size", `path = "${choice.argument}"`),
      ...more,
    ].join("");
  const reader = (value: string) =>
    root(remoteState("net", "s3", '{ bucket = "b", key = "net" }'), thing("a", `input = ${value}`));
  const unit = (given: string, more = "") =>
    block('include "root"', 'path = "../root.hcl"', "expose = true") +
    block("terraform", 'source = "../../modules//m"') +
    `${more}inputs = { given = ${given}, path = "${choice.argument}" }`;
  const links = Object.fromEntries(
    ["net", "app", "db"].map((name) => [`live/${name}/linked.tf`, { link: "../../shared/linked.tf" }]),
  );
  return {
    ...links,
    "shared/linked.tf": `locals { linked = ${choice.linked} }`,
    "modules/m/main.tf": variable("given") + variable("path") + output("out", choice.inModule),
    "live/net/main.tf": root(
      backend("s3", 'bucket = "b"', 'key = "net"'),
      output("first", choice.first),
      output("second", choice.second),
    ),
    "live/net/terraform.tfvars": choice.automatic,
    "live/app/main.tf": reader(choice.app),
    "live/db/main.tf": reader(choice.db),
    "vars/stray.tfvars": choice.stray,
    "vars/prod.tfvars": choice.prod,
    "tfwalk.hcl":
      "format_version = 1\n" +
      block('deployment "net"', 'root = "live/net"') +
      block(
        'deployment "db"',
        'for_each = { prod = ["vars/prod.tfvars"], test = [] }',
        'root = "live/db"',
        "var_files = each.value",
        `variables = ${choice.declared}`,
      ),
    "data/a.txt": choice.a,
    "data/b.txt": choice.b,
    "data/c.txt": choice.c,
    "data/list.yaml": `[../../data/${choice.listed}.txt]`,
    "data/page.tftpl": '${file("${up}/data/b.txt")}',
    "units/root.hcl":
      `locals { shared = ${choice.shared} }\n` +
      block(
        'generate "g"',
        'path = "g.tf"',
        'if_exists = "skip"',
        `contents = "output \\"g\\" { value = ${choice.generated} }"`,
      ),
    "units/base/terragrunt.hcl": unit(choice.base),
    "units/top/terragrunt.hcl": unit(choice.input, block('dependency "base"', 'config_path = "../base"')),
  };
}

const NAMES = ["db:prod", "db:test", "live/app", "net", "units/base", "units/top"];

/** The root that tfwalk.hcl does not describe is planned both with and without the variable file that it may be given. */
async function plansIn(folder: string) {
  const planOf = async (deployment: string, inputs = []) => {
    const config = await load(folder, { deployment, inputs, upstream: true, env: {} });
    const { status, outputs, resources } = await plan(config, { showValues: true });
    expect(status).toBe("complete");
    return [Object.values(outputs).map(({ value }) => value), resources.map(({ values }) => values?.value)];
  };
  const plans = new Map<string, unknown[]>();
  for (const name of NAMES) plans.set(name, await planOf(name));
  plans.get("live/app").push(await planOf("live/app", [{ file: `${folder}/vars/stray.tfvars` }]));
  return plans;
}

test("every deployment whose plan differs is listed, and not all are listed for every edit", async () => {
  const { folder, commit, edit } = repository({});
  const counts = { differing: 0, spared: 0 };
  const property = fc.asyncProperty(choices, choices, async (base, other) => {
    commit(filesOf(base));
    expect((await listRoots(folder)).waves.flat().sort()).toEqual(NAMES);
    const before = await plansIn(folder);
    for (const key of Object.keys(base).filter((key) => base[key] !== other[key])) {
      edit(filesOf({ ...base, [key]: other[key] }));
      const after = await plansIn(folder);
      const differing = NAMES.filter((name) => !isDeepStrictEqual(before.get(name), after.get(name)));
      const listed = (await affectedRoots(folder, { since: "HEAD", env: {} })).deployments.map(({ name }) => name);
      expect({ key, listed }).toEqual({ key, listed: expect.arrayContaining(differing) });
      counts.differing += differing.length;
      counts.spared += NAMES.length - listed.length;
    }
  });
  await fc.assert(property, {
    seed: Number(process.env.TFWALK_SEED ?? 5),
    numRuns: Number(process.env.TFWALK_RUNS ?? 4),
    endOnFailure: true,
  });
  expect(counts.differing).toBeGreaterThan(15);
  expect(counts.spared).toBeGreaterThan(counts.differing);
});

// Root modules that tfwalk.hcl does not describe, whose variable files tfwalk has to guess.
import { diff, diffRoots, load } from "@tfwalk/library/index";
import { repository, type Edits } from "./support/git";
import { backend, block, thing, variable } from "./support/repository";

function edited(files: Edits, edits: Edits): string {
  const { folder, edit } = repository(files);
  edit(edits);
  return folder;
}

const ofAll = (folder: string) => diffRoots(folder, { since: "HEAD", env: {} });
const ofOne = async (folder: string, options = {}) =>
  diff(await load(`${folder}/a`, { env: {}, ...options }), { since: "HEAD" });

/** One line for each run: its variable file, what it lists, and its gaps. */
async function runsOf(files: Edits, edits: Edits) {
  const { deployments } = await ofAll(edited(files, edits));
  return deployments.map(({ variableFile = "none", resources, deferred, gaps }) => {
    const items = [...resources, ...deferred].map(({ change, address }) => `${change} ${address.slice(15)}`);
    return `${variableFile}: ${[...items, ...gaps.map(({ kind }) => kind)].join(", ")}`;
  });
}

describe("a changed variable file does not hide the other ways to run a root", () => {
  const counted = (n: number, ...more: string[]) =>
    variable("n", `default = ${n}`) + thing("x", "count = var.n") + more.join("");
  const required = variable("env");
  const named = { "a/prod.tfvars": 'env = "prod"', "a/dev.tfvars": 'env = "dev"' };
  const pin = (env: string) => ({ [`a/${env}.tfvars`]: `env = "${env}"\nn = 2` });

  test("a lower default, with only production pinned", async () => {
    const runs = await runsOf(
      { "a/main.tf": counted(2, required), ...named },
      { "a/main.tf": counted(1, required), ...pin("prod") },
    );
    expect(runs).toEqual(["a/prod.tfvars: ", "a/dev.tfvars: removed x[1]"]);
  });

  test("with every environment pinned, nothing changes", async () => {
    const edits = { "a/main.tf": counted(1, required), ...pin("prod"), ...pin("dev") };
    const result = await ofAll(edited({ "a/main.tf": counted(2, required), ...named }, edits));
    expect(result.changed).toBe(false);
  });

  test("a root that needs no file is also run with none", async () => {
    const runs = await runsOf({ "a/main.tf": counted(2) }, { "a/main.tf": counted(1), "a/prod.tfvars": "n = 2" });
    expect(runs).toEqual(["a/prod.tfvars: ", "none: removed x[1]"]);
  });

  test("a file that becomes automatic", async () => {
    const runs = await runsOf(
      { "a/main.tf": counted(2), "a/prod.tfvars": "n = 1" },
      { "a/prod.tfvars": null, "a/prod.auto.tfvars": "n = 1" },
    );
    expect(runs).toEqual(["a/prod.tfvars: ", "none: removed x[1]"]);
  });

  test("an automatic file that changes too", async () => {
    const runs = await runsOf(
      { "a/main.tf": counted(0), "a/terraform.tfvars": "n = 2", "a/prod.tfvars": "n = 5" },
      { "a/terraform.tfvars": "n = 1", "a/prod.tfvars": "n = 6" },
    );
    expect(runs).toEqual(["a/prod.tfvars: added x[5]", "none: removed x[1]"]);
  });

  test("an edit that only may change something", async () => {
    const main = (to: string) =>
      variable("on", "default = true") +
      thing("a") +
      thing("b") +
      variable("n", "default = 0") +
      thing("x", "count = var.on ? 1 : 0", `input = [var.n, terraform_data.${to}.id]`);
    const runs = await runsOf(
      { "a/main.tf": main("a"), "a/dev.tfvars": "on = false\nn = 1" },
      { "a/main.tf": main("b"), "a/dev.tfvars": "on = false\nn = 2" },
    );
    expect(runs).toEqual(["a/dev.tfvars: ", "none: may-change x[0]"]);
  });

  test("a new variable that each file sets adds no run", async () => {
    const runs = await runsOf(
      { "a/main.tf": required, ...named },
      { "a/main.tf": required + variable("n") + thing("x", "count = var.n - 1"), ...pin("prod"), ...pin("dev") },
    );
    expect(runs).toEqual(["a/dev.tfvars: added x[0]", "a/prod.tfvars: added x[0]"]);
  });
});

describe("an edit that shows under the defaults", () => {
  const files = { "a/prod.tfvars": 'env = "prod"', "a/qa.tfvars": 'env = "qa"' };
  const env = variable("env", 'default = "dev"');
  const chosen = (by: string, argument: string) => (dev: number, prod: number) =>
    env +
    block("locals", `dev = ${dev}`, `prod = ${prod}`) +
    thing("x", `${argument} = ${by} == "prod" ? local.prod : local.dev`);
  const mapped = (dev: number, prod: number) =>
    env + `locals { n = { dev = ${dev}, prod = ${prod} } }\n` + thing("x", "count = try(local.n[var.env], 0)");

  test.each([
    ["a condition", chosen("var.env", "count")],
    ["a map", mapped],
  ])("does not hide a destroy that %s keeps for production", async (_, main) => {
    const [before, after] = [{ ...files, "a/main.tf": main(1, 5) }, { "a/main.tf": main(2, 4) }];
    expect(await runsOf(before, after)).toEqual(["none: added x[1]", "a/prod.tfvars: removed x[4]"]);
    expect((await ofOne(edited(before, after))).gaps).toMatchObject([{ subject: "prod.tfvars" }]);
  });

  test("is final where the caller gives the variable", async () => {
    const main = chosen("var.env", "count");
    const folder = edited({ ...files, "a/main.tf": main(1, 5) }, { "a/main.tf": main(2, 4) });
    expect((await ofOne(folder, { inputs: [{ assignment: "env=dev" }] })).gaps).toEqual([]);
  });

  test("does not hide another value of the same argument", async () => {
    const main = chosen("var.env", "input");
    const runs = await runsOf({ ...files, "a/main.tf": main(1, 5) }, { "a/main.tf": main(2, 4) });
    expect(runs).toEqual(["none: changed x", "a/prod.tfvars: changed x"]);
  });

  test("does not hide what it does to a block that only production has", async () => {
    const main = (n: number) =>
      `${env}locals { n = ${n} }\n` +
      thing("x", "input = local.n") +
      thing("y", 'count = var.env == "prod" ? local.n : 0');
    const runs = await runsOf({ ...files, "a/main.tf": main(2) }, { "a/main.tf": main(1) });
    expect(runs).toEqual(["none: changed x", "a/prod.tfvars: removed y[1], changed x"]);
  });

  test("is listed once where it is the same in each environment", async () => {
    const main = (word: string) =>
      env + thing("x", `input = md5("\${var.env}-${word}")`) + thing(word, "input = var.env");
    const runs = await runsOf({ ...files, "a/main.tf": main("old") }, { "a/main.tf": main("new") });
    expect(runs).toEqual(["none: removed old, changed x, added new"]);
  });

  test("does not hide that production no longer plans", async () => {
    const main = (map: string) => `${env}locals { n = ${map} }\n${thing("x", "input = local.n[var.env]")}`;
    const before = { ...files, "a/main.tf": main("{ dev = 1, prod = 5 }") };
    expect(await runsOf(before, { "a/main.tf": main("{ dev = 2 }") })).toEqual([
      "none: changed x",
      expect.stringMatching(/^a\/prod.tfvars: .*guessed-variable-file$/),
    ]);
  });

  test("is a gap where the workspace chooses between two edits", async () => {
    const main = chosen("terraform.workspace", "count");
    const runs = await runsOf({ "a/main.tf": main(1, 5) }, { "a/main.tf": main(2, 4) });
    expect(runs).toEqual(["none: added x[1], other-workspaces"]);
  });
});

test("one file's error is not blamed on another", async () => {
  const variables = variable("on", "default = false") + variable("n", "type = number", "default = 0");
  const files = { "a/example.tfvars": 'on = true\nn = "CHANGE_ME"', "a/prod.tfvars": "on = true\nn = 2" };
  const before = { ...files, "a/main.tf": variables + thing("x", "count = var.on ? 1 : 0") };
  expect(await runsOf(before, { "a/main.tf": variables })).toContain("a/prod.tfvars: removed x[0]");
});

describe("an edit that shows only with two files together", () => {
  const flags = variable("on", "default = false") + variable("big", "default = false");
  const main = (size: string) => ({ "a/main.tf": flags + thing("x", `input = var.on && var.big ? ${size} : 1`) });

  test.each<Edits>([
    { "a/common.tfvars": "on = true\nbig = false", "a/prod.tfvars": "big = true" },
    { "a/x.tfvars": "on = true", "a/env/prod.tfvars": "big = true", "a/env/qa.tfvars": "on = false\nbig = false" },
    { "a/regions/eu.tfvars": "on = true", "a/env/prod.tfvars": "big = true" },
  ])("is a gap with %j", async (layers) => {
    const files = { ...main("5"), ...layers };
    expect(await runsOf(files, main("6"))).toEqual(["none: unused-variable-file"]);
    expect(await ofOne(edited(files, main("6")))).toMatchObject({ changed: true });
    expect(await ofAll(edited(files, main("2 + 3")))).toMatchObject({ changed: false });
  });

  test("is a gap where it is in one of them", async () => {
    const files = { ...main("5"), "a/common.tfvars": "on = true", "a/prod.tfvars": "big = false" };
    expect(await runsOf(files, { "a/prod.tfvars": "big = true" })).toEqual(["a/prod.tfvars: unused-variable-file"]);
  });

  test("is none where they are those of two environments", async () => {
    const files = { ...main("5"), "a/dev.tfvars": "big = true", "a/prod.tfvars": "on = true\nbig = false" };
    expect(await ofAll(edited(files, main("6")))).toMatchObject({ changed: false });
  });

  test("is a gap where there are too many pairs to try", async () => {
    const sum = (text: string) => ({
      "a/main.tf": variable("a", "default = 0") + variable("b", "default = 0") + thing("x", `input = ${text}`),
    });
    const layers = ["a", "b"].flatMap((name) =>
      [...Array(8).keys()].map((n) => [`a/${name}${n}.tfvars`, `${name} = ${n}`]),
    );
    const folder = edited({ ...sum("var.a + var.b"), ...Object.fromEntries(layers) }, sum("var.b + var.a"));
    expect((await ofOne(folder)).gaps).toMatchObject([{ detail: expect.stringContaining("too many") }]);
  });
});

describe("a backend's file outside the root", () => {
  const files = (name: string) => ({ "a/main.tf": backend("s3"), [name]: 'key = "a"\nhttp_auth = "me:hunter2"' });
  const declared = {
    ...files("prod.tfbackend"),
    "tfwalk.hcl": `format_version = 1\n${block('deployment "a"', 'root = "a"', 'backend_files = ["prod.tfbackend"]')}`,
  };

  test("is compared where a deployment names it", async () => {
    const result = await ofAll(edited(declared, { "prod.tfbackend": 'key = "b"\nhttp_auth = "me:hunter3"' }));
    const paths = [{ path: "backend_config.http_auth" }, { path: "backend_config.key", after: { value: "b" } }];
    expect(result).toMatchObject({ changed: true, deployments: [{ settings: [{ arguments: paths }] }] });
    expect(JSON.stringify(result)).not.toContain("hunter");
  });

  test("is then no change after a new comment", async () => {
    const edits = { "prod.tfbackend": `# The state.\n${declared["prod.tfbackend"]}` };
    expect(await ofAll(edited(declared, edits))).toMatchObject({ changed: false });
  });

  test.each(["be/prod.tfbackend", "be/prod.hcl", "be/prod.conf", "be/prod.tfvars"])(
    "is a gap where nothing names %s",
    async (name) => {
      const folder = edited(files(name), { [name]: 'key = "b"' });
      expect(await ofAll(folder)).toMatchObject({
        changed: true,
        deployments: [{ gaps: [{ subject: `../${name}` }] }],
      });
      expect(await ofOne(folder)).toMatchObject({ changed: true, gaps: [{ subject: `../${name}` }] });
    },
  );
});

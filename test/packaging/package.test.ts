import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { checkout, installed, installPacked, project, shell, SLOW, succeed, tarball } from "../support/pack";

jest.setTimeout(SLOW);
beforeAll(installPacked);

const read = (...path: string[]) => readFileSync(join(...path), "utf8");

function shipped(ending: string): string {
  const names = readdirSync(join(installed, "dist")).filter((name) => name.endsWith(ending));
  return names.map((name) => read(installed, "dist", name)).join("\n");
}

function packagesIn(text: string, specifier: RegExp): string[] {
  return Array.from(text.matchAll(specifier), ([, name]) => /^(@[^/]+\/)?[^/]+/.exec(name)[0]).filter(
    (name) => !name.startsWith(".") && !isBuiltin(name),
  );
}

function seedProject(files: Record<string, string>): string {
  const folder = project(files);
  cpSync(join(checkout, "fixtures/lua-seed"), join(folder, "infra"), { recursive: true });
  return folder;
}

describe("the package", () => {
  test.each(['publint run --strict "$1"', 'attw --no-definitely-typed "$1"'])("passes %s", async (command) => {
    expect(await succeed(command, checkout, tarball)).toMatch(/All good|No problems found/);
  });

  test("has the API of docs/api-report.md, which `npm run api-report` updates", async () => {
    expect(await succeed("node scripts/api-report.mjs", checkout)).toBe(read(checkout, "docs/api-report.md"));
  });

  test("depends on exactly what it loads", () => {
    const required = packagesIn(shipped(".js"), /\brequire(?:\.resolve)?\(["`]([^"`$]+)["`]\)/g);
    const typed = packagesIn(shipped(".d.ts"), /(?:^import [^"]*|import\()"([^"]+)"/gm);
    const peers = Object.keys(JSON.parse(read(installed, "../graphology/package.json")).peerDependencies);
    const { dependencies } = JSON.parse(read(installed, "package.json"));
    expect(Object.keys(dependencies).sort()).toEqual([...new Set([...required, ...typed, ...peers])].sort());
  });

  test("holds the licences of the code that it bundles", () => {
    expect(shipped("THIRD-PARTY-NOTICES.txt")).toMatch(/= @jitl\/quickjs[^]*Bellard[^]*= p-limit [^]*Permission is/);
  });

  test("keeps each member's comment where editors find it", () => {
    expect(shipped(".d.ts")).toMatch(/^ +\/\*\* /m);
    expect(shipped(".d.ts")).not.toMatch(/[;,] \/\*\*/);
  });
});

describe("a program", () => {
  const imports = {
    tfwalk: "buildGraph, ExactNumber, load, plan",
    "tfwalk/hcl": "evaluate",
    "tfwalk/testing": "edgesOf",
    "tfwalk/provider": "defineProvider",
  };
  const importLines = (line: (name: string, names: string) => string) =>
    Object.entries(imports)
      .map(([name, names]) => line(name, names))
      .join("\n");
  const asModule = importLines((name, names) => `import { ${names} } from "${name}";`);
  const asCommonJs = importLines((name, names) => `const { ${names} } = require("${name}");`);
  const program = `
    load("infra").then(async (config) => {
      const { outputs } = await plan(config, { providers: { "acme/idle": defineProvider({}) } });
      const sharesClasses = evaluate("1 / 3").value?.value instanceof ExactNumber;
      console.log(JSON.stringify([outputs.test?.value, edgesOf(buildGraph(config).graph).length, sharesClasses]));
    });`;

  test.each([
    ["main.mjs", asModule],
    ["main.cjs", asCommonJs],
  ])("in %s gets one engine from all the entry points", async (name, header) => {
    const output = await succeed(`node ${name}`, seedProject({ [name]: header + program }));
    expect(JSON.parse(output)).toEqual([{ cat: "meow", cow: "moo", dog: "woof" }, 1, true]);
  });

  test("that is bundled into one file still finds the parts that load on first use", async () => {
    const source = `${asModule}
      load({ files: { "main.tf": 'output "a" { value = upper("x") }' } })
        .then(plan)
        .then(({ outputs }) => console.log(outputs.a.value));`;
    const bundle = "esbuild main.mjs --bundle --platform=node --log-level=error --outfile=out/main.cjs";
    expect(await succeed(`${bundle} && node out/main.cjs`, project({ "main.mjs": source }))).toBe("X\n");
  });

  test("in TypeScript compiles, as either kind of module", async () => {
    const source = `${asModule}
      import type { GraphTransformer, Range } from "tfwalk";
      import { parseExpression } from "tfwalk/hcl";
      import { topologicalSort } from "graphology-dag";
      ${program}
      const range: Range = parseExpression("1").expression.range;
      const transformer: GraphTransformer = {
        transform(draft) {
          draft.add({
            id: "gate", kind: "gate", address: "gate", module: "", range,
            references: () => [{ subject: { kind: "local", name: "size" } }],
            execute: async ({ evaluate }) => (await evaluate("local.size")).flatMap((each) => each.diagnostics),
          });
        },
      };
      load().then((config) => topologicalSort(buildGraph(config, { transformers: () => [transformer] }).graph));
      // @ts-expect-error: only the engine needs the file
      range.source;
      // @ts-expect-error: load() gives a promise
      buildGraph(load());`;
    const folder = project({ "main.mts": source, "main.cts": source });
    const output = await shell("tsc --ignoreConfig --noEmit --strict --module node16 main.mts main.cts", folder);
    expect(output).toEqual({ status: 0, output: "" });
  });
});

describe.each([
  ["jest", "edges.test.js", "jest --no-cache", (names: string, from: string) => `const ${names} = require("${from}");`],
  [
    "vitest",
    "edges.test.mjs",
    "vitest run --globals",
    (names: string, from: string) => `import ${names} from "${from}";`,
  ],
])("a plain %s project", (_, name, command, importLine) => {
  const source = `
    ${importLine("{ buildGraph, load, plan }", "tfwalk")}
    ${importLine("{ edgesOf, matchers }", "tfwalk/testing")}
    expect.extend(matchers);

    test("edges", async () => {
      expect(edgesOf(buildGraph(await load("infra")).graph)).toMatchSnapshot();
    });
    test("order", async () => {
      expect(buildGraph(await load("infra")).graph).not.toRunBefore("output.test", "provider.tester");
    });
    test("value", async () => {
      expect((await plan(await load("infra"))).outputs.test.value.cow).toBe("moo");
    });`;

  test("passes, and shows the lost edge once a provider-function call is removed", async () => {
    const folder = seedProject({ [name]: source });
    expect(await succeed(`${command} -u`, folder)).toMatch(/Tests:? +3 passed/);

    const main = join(folder, "infra/main.tf");
    writeFileSync(main, read(main).replace(/provider::.*/, '{ cow = "moo" }'));
    const { status, output } = await shell(command, folder);
    expect(status).toBe(1);
    expect(output).toMatch(/^ *- +"output.test -> provider.*testfunctions.* \(provider::tester::main_a\)",$/m);
  });
});

test("the parts that load on first use still work where jest resets its modules before each test", async () => {
  const source = `
    const { buildApplyGraph, diff, load, plan, validate } = require("tfwalk");
    const { evaluate } = require("tfwalk/hcl");
    const loadMain = (text) => load({ files: { "main.tf": text } });
    const outputOf = async (text) => (await plan(await loadMain(text))).outputs.a.value;
    const data = (input) => \`resource "terraform_data" "a" { input = try(tonumber("x"), \${input}) }\`;

    test("evaluate", () => expect(evaluate('try(tonumber("x"), 7)').value.value).toBe(7));
    test("plan", async () => {
      expect(await outputOf('output "a" { value = try(file("absent"), tonumber("x"), 7) }')).toBe(7);
    });
    test("a script", async () => {
      const main = \`
        terraform {
          required_providers {
            lua = { source = "opentofu/lua" }
          }
        }
        output "a" { value = try(provider::lua::exec("return function() error('no') end"), 7) }\`;
      expect(await outputOf(main)).toBe(7);
    });
    test("validate", async () => {
      const { diagnostics } = await validate(await loadMain(data("local.absent")));
      expect(diagnostics.map(({ summary }) => summary)).toEqual(["Reference to undeclared local value"]);
    });
    test("an apply", async () => {
      expect((await buildApplyGraph(await loadMain(data(1)))).graph.nodes()).toContain("terraform_data.a");
    });
    test("diff", async () => {
      const { resources } = await diff(await loadMain(data(2)), { against: await loadMain(data(1)) });
      expect(resources.map(({ change }) => change)).toEqual(["changed"]);
    });`;
  const output = await succeed("jest --no-cache --resetModules", seedProject({ "reset.test.js": source }));
  expect(output).toMatch(/Tests: +6 passed/);
});

test("a reset gives a fresh copy, which sees the mocks of its own test", async () => {
  const source = `
    const outputWith = async (text) => {
      const fs = jest.requireActual("node:fs");
      const edited = (path) => Buffer.from(fs.readFileSync(path, "utf8").replace("disk", text));
      jest.doMock("node:fs", () => ({ ...fs, readFileSync: edited }));
      const { load, plan } = require("tfwalk");
      return (await plan(await load("."))).outputs.a.value;
    };
    test.each(["one", "two"])("%s", async (text) => expect(await outputWith(text)).toBe(text));`;
  const folder = project({ "main.tf": 'output "a" { value = "disk" }', "mock.test.js": source });
  expect(await succeed("jest --no-cache --resetModules", folder)).toMatch(/Tests: +2 passed/);
});

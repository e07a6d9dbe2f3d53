import { cpSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { temporaryFolder } from "../support/cli";
import { checkout, installPacked, project, SLOW, succeed } from "../support/pack";

jest.setTimeout(SLOW);

const seed = join(checkout, "fixtures/lua-seed");
const readme = readFileSync(join(checkout, "README.md"), "utf8");
const [planCommand, testCommand] = readme.match(/^npm ci && .*$/gm) ?? [];

function expectFoundingResult(output: string) {
  expect(output).toMatch(/1 {2}provider\["terraform.local\/local\/testfunctions"\]\n +2 {2}output.test\n/);
  expect(output).toMatch(/Changes to Outputs:\n.*test = \{\n.*cat = "meow"\n.*cow = "moo"\n.*dog = "woof"\n/);
}

test("the packed package plans the founding example", async () => {
  await installPacked();
  expectFoundingResult(await succeed('../node_modules/.bin/tfwalk plan "$1"', project(), seed));
});

test("the packed package writes the viewer, whole", async () => {
  await installPacked();
  const page = await succeed('../node_modules/.bin/tfwalk graph --format html "$1"', project(), seed);
  expect(page).toMatch(/^<!doctype html>[^]*<style>[^]*\.box[^]*provider::tester::main_a[^]*<\/html>\n$/);
  expect(page).not.toMatch(/<(script|link)[^>]* (src|href)=/);
});

test("CI runs the README's test command", () => {
  expect(readFileSync(join(checkout, ".ci/run"), "utf8").split("\n")).toContain(testCommand);
});

describe("a git repository of the working tree", () => {
  const repository = temporaryFolder();
  const url = `git+${pathToFileURL(repository).href}`;

  beforeAll(async () => {
    const leftOut = [".git", ".turbo", "node_modules", "dist"];
    cpSync(checkout, repository, { recursive: true, filter: (path) => !leftOut.includes(basename(path)) });
    await succeed("git init -q; git add .; git commit -q -m Copy", repository);
  });

  test.concurrent("plans the founding example by the README's command, once cloned", async () => {
    expectFoundingResult(await succeed(`git clone -q "$1" .; ${planCommand}`, temporaryFolder(), repository));
  });

  test.concurrent("installs into a project", async () => {
    const folder = temporaryFolder({ "package.json": "{}" });
    expectFoundingResult(await succeed('npm install "$1"; node_modules/.bin/tfwalk plan "$2"', folder, url, seed));
  });

  test.concurrent("installs globally", async () => {
    const script =
      'npm install --global --prefix "$PWD" "$1"; npm ls --global --prefix "$PWD" --all; bin/tfwalk plan "$2"';
    expectFoundingResult(await succeed(script, temporaryFolder(), url, seed));
  });
});

import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { load, plan } from "@tfwalk/library/index";
import { temporaryFolder } from "./support/cli";

const contents = {
  variables: 'a = "outside"',
  mock: "",
  state: JSON.stringify({ version: 4, serial: 1, lineage: "a", resources: [], outputs: {} }),
};

describe.each(Object.keys(contents))("a file of %s that an option names", (kind) => {
  async function codesFor(name) {
    const folder = temporaryFolder({
      "pr/main.tf": 'variable "a" { default = 1 }',
      "pr/own": contents[kind],
      private: contents[kind],
    });
    mkdirSync(join(folder, "mine"));
    const links = { "pr/out": "../private", "pr/up": "..", "pr/in": "own", alias: "pr", "mine/via": "../pr/out" };
    for (const [link, target] of Object.entries(links)) symlinkSync(target, join(folder, link));
    const [root, path] = [join(folder, "pr"), join(folder, name)];
    const config = await load(root, { confine: root, env: {}, inputs: kind === "variables" ? [{ file: path }] : [] });
    const { diagnostics } = await plan(config, kind === "variables" ? {} : { [kind]: path });
    return diagnostics.map(({ code }) => code);
  }

  test.each(["pr/out", "pr/up/private", "alias/out", "mine/via"])("cannot leave the boundary as %s", async (name) => {
    expect(await codesFor(name)).toEqual(["path-outside-the-confined-folder"]);
  });

  test.each(["private", "pr/own", "pr/in", "alias/own"])("is read as %s", async (name) => {
    expect(await codesFor(name)).toEqual([]);
  });
});

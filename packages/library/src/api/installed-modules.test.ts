import { block, briefly, call, graphOf, output } from "../test-support/graphs";

const REGISTRY = "registry.opentofu.org/a/b/c";
const manifest = (...Modules) => JSON.stringify({ Modules });

function installed(source, version, Source, Version) {
  return graphOf({
    "main.tf": call("m", source, version === undefined ? "" : `version = "${version}"`),
    ".terraform/modules/modules.json": manifest({ Key: "m", Source, Version, Dir: ".terraform/modules/m" }),
    ".terraform/modules/m/main.tf": output("o", "1"),
  });
}

test.each([
  ["github.com/a/b/sub?ref=v1", undefined, "git::https://github.com/a/b.git//sub?ref=v1"],
  ["git@github.com:a/b.git//s?ref=v1&depth=1", undefined, "git::ssh://git@github.com/a/b.git//s?depth=1&ref=v1"],
  ["git::https://example.com/b.git//sub/./x/", undefined, "git::https://example.com/b.git//sub/x"],
  ["bkt.s3-eu-west-1.amazonaws.com/b.zip", undefined, "s3::https://s3-eu-west-1.amazonaws.com/bkt/b.zip"],
  ["oci://example.com/a/b?tag=1", undefined, "oci://example.com/a/b?tag=1"],
  ["/opt/m", undefined, "file:///opt/m"],
  ["a/b/c//modules/x", "~> 1.2", `${REGISTRY}//modules/x`, "1.9.0"],
  ["a/b/c", "~> 1", REGISTRY, "2.3.0"],
  ["a/b/c", "v1.2", REGISTRY, "1.2.0"],
  ["a/b/c", "2.0.0-rc1", REGISTRY, "2.0.0-rc1"],
  ["a/b/c", "~>1.2,<1.5", "registry.terraform.io/a/b/c", "1.4.0"],
])("%s (%s) is served by the copy of %s", async (source, version, Source, Version = "") => {
  const { graph, diagnostics, gaps } = await installed(source, version, Source, Version);
  expect([diagnostics, gaps]).toEqual([[], []]);
  expect(graph.nodes()).toContain("module.m.output.o (expand)");
});

test.each([
  ["github.com/a/b?ref=v2", undefined, "git::https://github.com/a/b.git?ref=v1", "", "another source"],
  ["a/b/c//modules/x", undefined, REGISTRY, "1.9.0", "another source"],
  ["example.com/a/b/c", undefined, REGISTRY, "1.9.0", "another source"],
  ["a/b/c", "~> 1.2.0", REGISTRY, "1.3.0", "at version 1.3.0"],
  ["a/b/c", ">= 1, != 1.2.0", REGISTRY, "1.2.0", "at version 1.2.0"],
  ["a/b/c", ">= 1.0", REGISTRY, "2.0.0-rc1", "at version 2.0.0-rc1"],
])("%s (%s) is opaque with a stale copy of %s %s", async (source, version, Source, Version, reason) => {
  const { graph, diagnostics, gaps } = await installed(source, version, Source, Version);
  expect(briefly(diagnostics)).toEqual(["warning: Module not installed @1"]);
  expect(gaps).toEqual([expect.objectContaining({ kind: "opaque-module", detail: expect.stringContaining(reason) })]);
  expect(graph.nodes()).not.toContain("module.m.output.o (expand)");
});

test("TF_DATA_DIR holds the manifest, whose keys lead through local modules", async () => {
  const files = {
    "main.tf": call("a", "./a"),
    "a/main.tf": call("b", "a/b/c"),
    "data/modules/modules.json": manifest({ Key: "a.b", Source: REGISTRY, Dir: "data\\modules\\a.b" }),
    "data/modules/a.b/main.tf": call("c", "./inner"),
    "data/modules/a.b/inner/main.tf": output("o", "1"),
  };
  const { graph } = await graphOf(files, {}, { env: { TF_DATA_DIR: "data" } });
  expect(graph.nodes()).toContain("module.a.module.b.module.c.output.o (expand)");
});

test.each([
  [
    "lists a folder that is gone",
    manifest({ Key: "m", Source: REGISTRY, Dir: "gone" }),
    "warning: Module not installed @1",
  ],
  ["is cut short", '{"Modules": [', "error: Failed to read modules manifest file"],
])("a manifest that %s", async (_, text, expected) => {
  const files = { "main.tf": block('module "m"', 'source = "a/b/c"'), ".terraform/modules/modules.json": text };
  expect(briefly((await graphOf(files)).diagnostics)[0]).toBe(expected);
});

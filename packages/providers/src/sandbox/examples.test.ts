import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { diskFiles } from "@tfwalk/core/files/disk";
import { funcSupplier } from "../javascript/supplier";
import { luaSupplier } from "../lua/supplier";
import { openProvider } from "./test-support/providers";

const directory = resolve(__dirname, "../../../../fixtures/functions");

function openExample(source) {
  if (source.endsWith(".lua"))
    return openProvider(luaSupplier, { lua: readFileSync(resolve(directory, source), "utf8") });
  return openProvider(funcSupplier({ allowFetch: false }), { library: [{ source }] }, { directory, files: diskFiles });
}

test.each([
  ["lua/arn.lua", "by_service", [["arn:aws:s3:::a", "arn:aws:s3:::b"]], { s3: ["a", "b"] }],
  ["javascript/naming.js", "resource_name", [["prod", "Data Platform"], 63], "prod-data-platform"],
  ["javascript/naming.js", "standard_tags", ["Web", null], { ManagedBy: "opentofu", Team: "web" }],
  [
    "typescript/images.ts",
    "parse_image",
    ["a.example:1/b/c", "d"],
    { registry: "a.example:1", repository: "b/c", tag: "latest" },
  ],
])("the example %s has a working %s", async (source, name, args, value) => {
  expect((await openExample(source)).call(name, ...args)).toEqual({ value });
});

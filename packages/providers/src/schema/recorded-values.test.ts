import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadConfig } from "@tfwalk/core/config/load";
import { defaultLimits } from "@tfwalk/core/limits";
import { decodeBody } from "@tfwalk/core/schemas/decode";
import { copyMarks, markSensitiveAttributes, withoutWriteOnly } from "@tfwalk/core/schemas/marks";
import { placeOfPath } from "@tfwalk/core/schemas/place";
import { plannedAtApply, plannedWithoutProvider, withOrigins } from "@tfwalk/core/schemas/planned";
import { proposedValue } from "@tfwalk/core/schemas/proposed";
import { realBody } from "@tfwalk/core/schemas/real-body";
import { readStored } from "@tfwalk/core/schemas/stored";
import { scan } from "@tfwalk/core/references/scan";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { basicScope } from "@tfwalk/hcl/eval/basic-scope";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import { parseJson } from "@tfwalk/hcl/syntax/json";
import { testEnvironment } from "@tfwalk/hcl/test-support/environment";
import { valueToText } from "@tfwalk/hcl/test-support/evaluate";
import { unmarkDeep } from "@tfwalk/hcl/values/marking";
import { AS_WRITTEN, NO_MARKS } from "@tfwalk/hcl/values/marks";
import { dynamicType } from "@tfwalk/hcl/values/type";
import { unknownValue } from "@tfwalk/hcl/values/value";
import { SavedProvider } from "./read-provider";

// The functions of core/schemas, on a schema that has every kind of nesting. They are tested here, beside its reader.

const fixture = (name) => readFileSync(join(__dirname, "../../../../fixtures/schemas", name), "utf8");
const acme = new SavedProvider(
  JSON.parse(fixture("acme.json")).provider_schemas["registry.opentofu.org/hashicorp/acme"],
  defaultLimits,
);
const offline = (subject) => ({ subject, reason: "is not known", offline: true });
const NAMES = new Map([
  ["unknown", unknownValue(dynamicType, undefined)],
  ["offline", unknownValue(dynamicType, offline("var.x"))],
]);

async function decoded(type, text, steps = defaultLimits.steps) {
  const files = text.startsWith("{")
    ? { "main.tf.json": `{"resource":{"${type}":{"a":${text}}}}` }
    : { "main.tf": `resource "${type}" "a" {\n${text}\n}` };
  const [{ body }] = (await loadConfig({ files })).root.module.resources.values();
  const { block } = acme.resource("managed", type);
  const inScope = (expression, iterators = []) =>
    evaluate(expression, basicScope(testEnvironment(), new Map([...NAMES, ...iterators])));
  return { body, block, ...decodeBody(body, block, { evaluate: inScope, steps }) };
}

const stored = (block, data) =>
  readStored(block, parseJson(new SourceFile("state", JSON.stringify(data)), defaultLimits).node);
const dynamic = (name, forEach, content) => `dynamic "${name}" {\n for_each = ${forEach}\n content {\n${content}\n}\n}`;
const textOf = (value, name) => valueToText(value.entries.get(name));

/** What OpenTofu 1.11.5 sent to a provider with this schema. */
const RECORDED = fixture("values.jsonl")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test.each(RECORDED)(
  "$type with $body gives OpenTofu's configuration and proposal",
  async ({ type, body, prior, config, proposed }) => {
    const { block, value, diagnostics } = await decoded(type, body);
    expect([diagnostics, valueToText(value)]).toEqual([[], config]);
    expect(valueToText(proposedValue(block, prior && stored(block, prior), value))).toBe(proposed);
  },
);

test.each(["one", "list", "set"])(
  "%s blocks over what only OpenTofu could know are unknown as a whole",
  async (name) => {
    for (const collection of ["offline", "toset([offline])"]) {
      const { value } = await decoded("acme_blocks", dynamic(name, collection, 'key = "a"'));
      expect(value.entries.get(name)).toMatchObject({ kind: "unknown", origin: { offline: true } });
    }
  },
);

test("a sensitive collection makes each argument of its blocks sensitive", async () => {
  const { value } = await decoded("acme_blocks", dynamic("list", 'sensitive(["a"])', 'key = "plain"'));
  expect(textOf(value, "list")).toContain("key = (sensitive value), size = null");
});

test("generated blocks count against the steps limit", async () => {
  const { diagnostics } = await decoded("acme_blocks", dynamic("set", "range(50)", "key = set.key"), 1000);
  expect(diagnostics).toMatchObject([{ summary: "Limit exceeded: steps" }]);
});

test("only real arguments hold references", async () => {
  const text = JSON.stringify({ extra: "${var.a}", list: { key: "${var.b}", "//": "${var.c}" } });
  const { body, block } = await decoded("acme_blocks", text);
  expect(scan(realBody(body, block)).references.map(({ subject }) => subject.name)).toEqual(["b"]);
});

test("a sensitive attribute is marked, a write-only one is null, and written marks carry over", async () => {
  const { block, value } = await decoded(
    "acme_plain",
    'name = "a"\ntoken = "t"\npassword = "p"\ntags = { a = sensitive("s"), b = "b" }',
  );
  const planned = copyMarks(markSensitiveAttributes(block, withoutWriteOnly(block, unmarkDeep(value))), value);
  expect(["name", "token", "password", "tags"].map((name) => textOf(planned, name))).toEqual([
    '"a"',
    "null",
    "(sensitive value)",
    'tomap({ a = (sensitive value), b = "b" })',
  ]);
});

test("with no provider, all that is not written is unknown, and during apply only what is computed", async () => {
  const { block, value } = await decoded("acme_plain", 'name = "a"');
  const unknownIn = (planned) =>
    [...planned.entries].filter(([, { kind }]) => kind === "unknown").map(([name]) => name);
  expect(unknownIn(plannedAtApply(block, value, offline))).toEqual(["id", "size"]);
  expect(unknownIn(plannedWithoutProvider(block, value, offline))).toEqual([
    "id",
    "old",
    "password",
    "size",
    "tags",
    "zones",
  ]);
});

test.each([
  [true, AS_WRITTEN],
  [false, NO_MARKS],
])(
  "where the type is from the older SDK (%s), a string that no provider has seen has the marks %i",
  async (optional, marks) => {
    const { block, value } = await decoded("acme_plain", 'name = "West Europe"\nsize = 1');
    const attributes = new Map(block.attributes).set("id", { ...block.attributes.get("id"), optional });
    const { entries } = plannedWithoutProvider({ ...block, attributes }, value, offline);
    expect([entries.get("name").marks, entries.get("size").marks]).toEqual([marks, NO_MARKS]);
  },
);

test("an unknown from the wire takes the origin of what is written, or else its attribute's", async () => {
  const [{ value: planned }, { value: written }] = await Promise.all([
    decoded("acme_plain", "name = unknown\nsize = unknown"),
    decoded("acme_plain", "name = offline"),
  ]);
  const { entries } = withOrigins(planned, written, offline);
  expect([entries.get("name").origin.subject, entries.get("size").origin.subject]).toEqual(["var.x", "size"]);
});

test("a state that does not fit has no value, and its missing blocks are empty", async () => {
  const { block } = await decoded("acme_blocks", "");
  expect(stored(block, { list: "text" })).toBeUndefined();
  expect(textOf(stored(block, { list: null }), "list")).toBe("tolist([])");
});

test.each([
  [["list", 1, "key"], 4],
  [["list", 1, "size"], 3],
  [["map", "x", "key"], 7],
  [["list", 5, "key"], 1],
])("a provider's diagnostic at %j goes on line %i", async (path, line) => {
  const { body, block } = await decoded(
    "acme_blocks",
    'list { key = "a" }\nlist {\n key = "b"\n}\nmap "x" {\n key = "c"\n}',
  );
  expect(placeOfPath(body, block, path).start.line).toBe(line);
});

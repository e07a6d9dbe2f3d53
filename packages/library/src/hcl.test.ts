import * as hcl from "./hcl";
import { callsIn, evaluate, parseExpression, parseFile, referencesIn, walk } from "./hcl";

const main = `resource "aws_instance" "web" {
  name = upper("\${var.prefix}-web")
  dynamic "disk" {
    for_each = local.disks
    content { size = disk.value }
  }
  ports = [for port in var.ports : provider::net::check(port)]
}
`;

const summaries = ({ diagnostics }: { diagnostics: readonly hcl.Diagnostic[] }) => diagnostics.map((d) => d.summary);

test("exports only what it promises", () => {
  expect(Object.keys(hcl).sort().join(" ")).toBe("callsIn evaluate parseExpression parseFile referencesIn walk");
});

describe("parsing", () => {
  test("gives a tree with ranges", () => {
    const { body, diagnostics } = parseFile(main, { filename: "main.tf" });
    expect(diagnostics).toEqual([]);
    expect(body.blocks[0]).toMatchObject({ type: "resource", labels: ["aws_instance", "web"] });
    expect(body.blocks[0]?.body.attributes[0]?.range.toJSON()).toEqual({
      filename: "main.tf",
      start: { line: 2, column: 3 },
      end: { line: 2, column: 36 },
    });
  });

  test("keeps what follows a mistake", () => {
    const parsed = parseFile("a = = 1\nb = 2\n");
    expect(summaries(parsed)).toEqual(["Invalid expression"]);
    expect(parsed.body.attributes.map(({ expression }) => expression.kind)).toEqual(["invalid", "number"]);
  });

  test("reads JSON as a configuration or as variables, by the name of the file", () => {
    const text = '{ "output": { "a": { "value": "${var.b}" } } }';
    const configuration = parseFile(text, { filename: "main.tf.json" }).body;
    expect(configuration.blocks).toMatchObject([{ type: "output", labels: ["a"] }]);
    expect(referencesIn(configuration).map(({ range }) => range.text)).toEqual(["var.b"]);
    const variables = parseFile(text, { filename: "prod.tfvars.json" }).body;
    expect(variables.attributes).toMatchObject([{ name: "output" }]);
    expect(referencesIn(variables)).toEqual([]);
  });

  test("obeys the nesting limit", () => {
    expect(summaries(parseExpression("[[[1]]]", { limits: { nesting: 2 } }))).toEqual(["Limit exceeded: nesting"]);
  });

  test("throws at a mistake of the calling program", () => {
    expect(() => parseFile(Buffer.from("a = 1") as never)).toThrow(/utf8/);
    expect(() => parseFile("", { limits: { nesting: -1 } })).toThrow(/above zero/);
  });
});

describe("walk", () => {
  test("visits blocks and attributes in source order, and skips a node on false", () => {
    const seen: string[] = [];
    walk(parseFile(main).body, {
      block: ({ type }) => seen.push(type) && type !== "content",
      attribute: ({ name }) => seen.push(name),
    });
    expect(seen).toEqual(["resource", "name", "dynamic", "for_each", "content", "ports"]);
  });

  test("reaches the inside of every kind of expression", () => {
    const text =
      '[f(a[b][*][c]), { (d) = !e }, g ? h + i : {for x in j : k => l if m}, "%{if n}${o}%{else}%{for y in p}${q}%{endfor}%{endif}"]';
    let names = "";
    walk(parseExpression(text).expression, {
      expression: (node) => (node.kind === "traversal" ? (names += node.name) : true),
    });
    expect(names).toBe("abcdeghijklmnopq");
  });
});

test("lists references without the bound names, and calls", () => {
  const { body } = parseFile(main);
  expect(referencesIn(body).map(({ range }) => range.text)).toEqual(["var.prefix", "local.disks", "var.ports"]);
  expect(callsIn(body).map(({ name }) => name)).toEqual(["upper", "provider::net::check"]);
});

describe("evaluate", () => {
  test("takes text or a tree, over plain data", () => {
    const variables = { var: { prefix: "eu", ports: [80, 443] } };
    expect(evaluate("[for port in var.ports : port + 1]", { variables }).value?.value).toEqual([81, 444]);
    const name = parseFile(main).body.blocks[0]!.body.attributes[0]!;
    expect(evaluate(name.expression, { variables }).value).toMatchObject({ value: "EU-WEB", type: "string" });
  });

  test("hides a sensitive value unless asked", () => {
    expect(evaluate('sensitive("key")').value).toMatchObject({ value: null, sensitive: true });
    expect(evaluate('sensitive("key")', { showSensitive: true }).value?.value).toBe("key");
  });

  test.each([
    ["1 +", {}, "Missing expression"],
    ["name", {}, "Unknown variable"],
    ["when", { variables: { when: new Date(0) } }, "Invalid variable value"],
    ["[for n in range(100) : n]", { limits: { steps: 50 } }, "Limit exceeded: steps"],
    ['try(file("package.json"), "")', {}, "File access not allowed"],
  ])("%s gives a diagnostic and no value", (text, options, summary) => {
    const evaluated = evaluate(text, options);
    expect(summaries(evaluated)).toEqual([summary]);
    expect(evaluated.value).toBeUndefined();
  });
});

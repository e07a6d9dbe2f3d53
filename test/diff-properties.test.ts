import { diff, load } from "@tfwalk/library/index";
import fc from "fast-check";
import { block, output, variable } from "./support/repository";

// A configuration is a list of resources, each with one argument that may read those before it. The same meaning is
// written out twice, with other choices of how to write each part.

type Meaning =
  { text: string } | { read: number; attribute: string } | { join: [Meaning, Meaning] } | { call: string; of: Meaning };

const { meaning } = fc.letrec<{ meaning: Meaning }>((tie) => ({
  meaning: fc.oneof(
    { maxDepth: 3 },
    fc.record({ read: fc.nat(5), attribute: fc.constantFrom("id", "arn") }),
    fc.record({ text: fc.constantFrom("a", "b-", "") }),
    fc.record({ join: fc.tuple(tie("meaning"), tie("meaning")) }),
    fc.record({ call: fc.constantFrom("upper", "jsonencode", "md5"), of: tie("meaning") }),
  ),
}));
const meanings = fc.array(meaning, { minLength: 2, maxLength: 6 });
const choices = fc.array(fc.nat(11), { minLength: 40, maxLength: 40 });

const PLACES = [
  (name: string) => `aws_x.${name}`,
  (name: string) => `aws_x.${name}_list[0]`,
  (name: string) => `aws_x.${name}_map["k"]`,
  (name: string) => `module.${name}.aws_x.it`,
];

function write(all: Meaning[], picks: number[], earlier?: number[]) {
  let turn = 0;
  const pick = (count: number) => picks[turn++ % picks.length] % count;
  const places = all.map(() => pick(PLACES.length));
  const blocks: string[] = [];
  const plain = (part: Meaning, at: number): string => {
    if ("join" in part) {
      const [left, right] = part.join.map((each) => disguised(each, at));
      return [`"\${${left}}\${${right}}"`, `format("%s%s", ${left}, ${right})`, `join("", [${left}, ${right}])`][
        pick(3)
      ];
    }
    if ("call" in part) return `${part.call}(${disguised(part.of, at)})`;
    if ("read" in part && at > 0) {
      const [name, place] = [`r${part.read % at}`, places[part.read % at]];
      const instance = place === 3 ? `module.${name}.it` : PLACES[place](name);
      return pick(2) ? `${instance}.${part.attribute}` : `(${instance})["${part.attribute}"]`;
    }
    const text = JSON.stringify("text" in part ? part.text : "first");
    return pick(2) ? text : `var.v${blocks.push(variable(`v${blocks.length + 1}`, `default = ${text}`))}`;
  };
  const disguised = (part: Meaning, at: number): string => {
    const text = plain(part, at);
    const local = () => `local.l${blocks.push(block("locals", `l${blocks.length + 1} = ${text}`))}`;
    const forms = [
      `merge({ a = 1 }, { b = ${text} }).b`,
      `(true ? ${text} : "")`,
      `[for x in [${text}] : x][0]`,
      `lookup({ a = ${text} }, "a", "")`,
      `element(concat([${text}], ["z"]), 2)`,
    ];
    const choice = pick(12);
    return forms[choice] ?? (choice < 8 ? local() : text);
  };
  for (const [at, part] of all.entries()) {
    const [name, value] = [`r${at}`, `value = ${disguised(part, at)}`];
    blocks.push(
      [
        block(`resource "aws_x" "${name}"`, value),
        block(`resource "aws_x" "${name}_list"`, "count = 1", value),
        block(`resource "aws_x" "${name}_map"`, 'for_each = toset(["k"])', value),
        block(`module "${name}"`, 'source = "./m"', value),
      ][places[at]],
    );
    if (earlier && earlier[at] !== places[at])
      blocks.push(block("moved", `from = ${PLACES[earlier[at]](name)}`, `to = ${PLACES[places[at]](name)}`));
  }
  const child = variable("value") + block('resource "aws_x" "it"', "value = var.value") + output("it", "aws_x.it");
  return { places, config: load({ files: { "main.tf": blocks.join(""), "m/main.tf": child }, env: {} }) };
}

async function diffOf(before: Meaning[], after: Meaning[], first: number[], second: number[]) {
  const earlier = write(before, first);
  return diff(await write(after, second, earlier.places).config, { against: await earlier.config });
}

test("a rewrite that keeps every value gives no change", async () => {
  const property = fc.asyncProperty(meanings, choices, choices, async (all, first, second) => {
    const { changed, resources, diagnostics } = await diffOf(all, all, first, second);
    expect({ changed, diagnostics, listed: resources.filter(({ change }) => change !== "moved") }).toEqual({
      changed: false,
      diagnostics: [],
      listed: [],
    });
  });
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.TFWALK_RUNS ?? 100) });
});

test("one edit under such a rewrite is found", async () => {
  const property = fc.asyncProperty(meanings, fc.nat(), choices, choices, async (all, index, first, second) => {
    const at = index % all.length;
    const { resources } = await diffOf(all, all.with(at, { join: [all[at], { text: "!" }] }), first, second);
    expect(
      resources.find(({ change }) => change !== "moved" && change !== "may-change") ??
        resources.find(({ change }) => change === "may-change"),
    ).toMatchObject({ address: expect.stringContaining(`r${at}`) });
  });
  await fc.assert(property, { seed: 8, numRuns: 50 });
});

import { call, locals, output, resource } from "../test-support/graphs";
import { codesOf, gapsOf, planOf } from "../test-support/plans";

// Each limit on steps here lets a costly part be evaluated a few times, and not once for each element.
const names = locals('names = [for n in range(1000) : "name-${n}"]');
const valueOf = async (expression, limits) => {
  const plan = await planOf(names + output("o", expression), { limits });
  expect(codesOf(plan)).toEqual([]);
  return plan.outputs.o.value;
};

test.each([
  ["length([for k in local.names : k if contains(local.names, k)])", 1000],
  ["length([for k in local.names : k if contains([for n in local.names : upper(n)], upper(k))])", 1000],
  ["sum([for at in range(1000) : length(element(sort(local.names), at))])", 7890],
  ["sum([for k in local.names : index(reverse(local.names), k)])", 499_500],
])("%s takes work in line with its list", async (expression, value) => {
  expect(await valueOf(expression, { steps: 100_000 })).toBe(value);
});

test.each([
  ["{ a = 1, b = 2 }", 13],
  ['{ ("a") = 1, ("b") = 2 }', 15],
  ['"%{ for i in range(100) }x%{ endfor }"', 324],
])("%s takes a step for each of its parts", async (expression, steps) => {
  const codesWithin = async (limit) => codesOf(await planOf(output("o", expression), { limits: { steps: limit } }));
  expect([await codesWithin(steps), await codesWithin(steps - 1)]).toEqual([[], ["limit-exceeded"]]);
});

test("loops that OpenTofu would never finish are refused, though reuse could answer them", async () => {
  const nested = (depth) => (depth === 0 ? 'n == ""' : `anytrue([for n in local.names : ${nested(depth - 1)}])`);
  expect(await valueOf(nested(3))).toBe(false);
  expect(codesOf(await planOf(names + output("o", nested(4))))).toEqual(["limit-exceeded"]);
});

test("a costly part follows the names in it, wherever they are bound", async () => {
  const costly = "length([for n in local.names : n if endswith(n, suffix)])";
  expect(await valueOf(`[for suffix in ["1", "1", "1", "11", "11", "1"] : ${costly}]`)).toEqual([
    100, 100, 100, 10, 10, 100,
  ]);
});

test("a costly part follows the instance, and the marks of its names", async () => {
  const files = {
    "main.tf":
      call("m", "./m", "count = 6", 'text = ["a", "a", "a", sensitive("a"), "b", "a"][count.index]') +
      output("o", "[for m in module.m : m.seen]"),
    "m/main.tf":
      'variable "text" {}\n' +
      locals('joined = join("", [for n in range(200) : var.text])') +
      output("seen", '"${nonsensitive(substr(local.joined, 0, 1))} ${issensitive(local.joined)}"'),
  };
  expect((await planOf(files)).outputs.o.value).toEqual([
    "a false",
    "a false",
    "a false",
    "a true",
    "b false",
    "a false",
  ]);
});

test("a costly part that fails for a later instance still fails", async () => {
  const input = "input = [for n in local.names : [1, 2, 3, 4][floor(count.index / 5) * 9]]";
  expect(codesOf(await planOf(names + resource("a", "count = 6", input)))).toEqual(["invalid-index"]);
});

test("a name in a branch that is never evaluated gives no error", async () => {
  expect(await valueOf("[for n in range(4) : try(length(sort(local.names)), count.index)]")).toEqual([
    1000, 1000, 1000, 1000,
  ]);
});

test("a costly part keeps its gap", async () => {
  const input = "input = [for n in local.names : plantimestamp()]";
  expect(gapsOf(await planOf(names + resource("a", "count = 4", input)))).toContain("plan-time: plantimestamp()");
});

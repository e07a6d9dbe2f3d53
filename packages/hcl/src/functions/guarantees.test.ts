// What recordings of OpenTofu cannot show: open objects, origins, tfwalk's own mark, limits and secrecy.
import { defaultLanguageLimits } from "../limits";
import { evaluateSource, evaluateToText } from "../test-support/evaluate";
import { withMarks } from "../values/marking";
import { AS_WRITTEN, SENSITIVE } from "../values/marks";
import { openObject, stringValue } from "../values/value";

const origin = { subject: "aws_vpc.main", reason: "is set by its provider", offline: true };
const written = withMarks(stringValue("10.0.0.0/16"), AS_WRITTEN);
const variables = { written, vpc: openObject(new Map([["cidr_block", written]]), origin) };

test.each([
  [`lookup(vpc, "cidr_block", "none")`, `"10.0.0.0/16"`],
  [`lookup(vpc, "id", "none")`, "(unknown any)"],
  [`lookup(vpc, local.u_string, "none")`, "(unknown any)"],
  [`lookup(sensitive(vpc), "cidr_block")`, "(sensitive value)"],
  [`keys(vpc)`, "(unknown any)"],
  [`length(vpc)`, "(unknown number)"],
  [`merge({ id = 1 }, vpc)`, "(unknown any)"],
  [`flatten([[vpc], vpc])[1].cidr_block`, `"10.0.0.0/16"`],
  [`one([vpc]).cidr_block`, `"10.0.0.0/16"`],
  [`element(concat([vpc], [vpc]), 3).cidr_block`, `"10.0.0.0/16"`],
])("with an open object, %s is %s", (source, expected) => {
  expect(evaluateToText(source, { variables })).toBe(expected);
});

test.each([
  `merge(database, {})`,
  `keys(database)`,
  `values(database)`,
  `try(database, null)`,
  `[for k, v in database : k]`,
])("a secret argument does not make all of %s sensitive", (source) => {
  const database = openObject(new Map([["password", withMarks(written, SENSITIVE)]]), origin);
  expect(evaluateToText(source, { variables: { database } })).toBe("(unknown any)");
});

test.each([
  [`matchkeys(["a"], ["x"], [local.u_string])`, "(unknown list(string))"],
  [`flatten([sensitive(local.u_any), "a"])`, "(sensitive value)"],
])("where OpenTofu guesses, %s stays unknown", (source, expected) => {
  expect(evaluateToText(source)).toBe(expected);
  expect(evaluateSource(source).value.kind).toBe("unknown");
});

test.each([
  `lookup(vpc, "id", "none")`,
  `format("%s%s", local.u_string, vpc.id)`,
  `formatlist("%s", [vpc.id])`,
  `coalesce(local.u_string, vpc.id)`,
  `contains([local.u_string, vpc.id], "a")`,
  `flatten([local.u_list, vpc.id])`,
  `length(vpc.id)`,
  `sort([local.u_string, vpc.id])`,
  `setproduct(local.u_list, vpc.id)`,
])("%s remembers its offline unknown", (source) => {
  expect(evaluateSource(source, { variables }).value.origin).toEqual({ ...origin, subject: "aws_vpc.main.id" });
});

test.each([`upper(written)`, `nonsensitive(sensitive(written))`, `ephemeralasnull(written)`, `issensitive(written)`])(
  "%s is marked as written",
  (source) => {
    expect(evaluateSource(source, { variables }).value.marks).toBe(AS_WRITTEN);
  },
);

test.each([
  `format("%2000000000s", "x")`,
  `format("%.2000000000f", 1)`,
  `formatlist("%900s", range(1000))`,
  `indent(2000000000, "a\\nb")`,
  `join(format("%900s", ""), range(1000))`,
  `replace(format("%900s", ""), "", format("%900s", ""))`,
  `replace(format("%900s", ""), "/ /", format("%900s", ""))`,
  `split("", format("%90000s", ""))`,
  `regexall("()()()()", format("%9000s", ""))`,
  `setproduct(range(1000), range(1000), range(1000))`,
  `transpose({ (format("%900s", "")) = range(1000) })`,
])("%s is refused, even inside try", (source) => {
  const environment = { limits: { ...defaultLanguageLimits, valueSize: 100_000 } };
  expect(evaluateToText(`try(${source}, 0)`, { environment })).toBe("Error: Limit exceeded: value-size");
});

test.each([
  `tonumber(var.secret)`,
  `parseint(var.secret, 10)`,
  `format("%d", var.secret)`,
  `regex("(\${var.secret}", "a")`,
  `lookup(var.tags, var.secret)`,
  `lookup(tomap({ a = 1 }), "b", var.secret)`,
  `tomap({ (var.secret) = [], b = 1 })`,
  `sum([var.secret])`,
])("%s fails without showing the secret", (source) => {
  const [diagnostic] = evaluateSource(source).diagnostics;
  expect(diagnostic.detail).not.toContain("hunter2");
});

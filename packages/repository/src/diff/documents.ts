import { refusedFiles } from "@tfwalk/core/files/refused";
import { defaultLimits } from "@tfwalk/core/limits";
import { Range, SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { basicScope } from "@tfwalk/hcl/eval/basic-scope";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import { lazy } from "@tfwalk/hcl/lazy";
import type { Expression } from "@tfwalk/hcl/syntax/ast";
import { isMapping, isSequence, type Value } from "@tfwalk/hcl/values/value";
import { termOf, type Term } from "../symbolic/terms";

type Document = NonNullable<Term["encoded"]>;

const scope = lazy(() =>
  basicScope(
    {
      files: refusedFiles(""),
      directory: "/",
      homeDirectory: undefined,
      limits: defaultLimits,
      reportGap: () => undefined,
    },
    new Map(),
  ),
);
/** A line that starts with a key. Most text that is not YAML has none, and need not be parsed. */
const YAML_KEY = /^[\w"'.-]+:( |$)/m;

/** What a string holds, if it is JSON or YAML with a structure. */
export function decoded(value: Value): Document | undefined {
  if (value.kind !== "string") return termOf(value)?.encoded;
  const text = value.value;
  const format = /^\s*[[{]/.test(text)
    ? "json"
    : text.trimEnd().includes("\n") && YAML_KEY.test(text) && !text.startsWith("#!")
      ? "yaml"
      : undefined;
  if (format === undefined) return undefined;
  const range = new Range(new SourceFile("", ""), 0, 0);
  const call: Expression = {
    kind: "call",
    name: `${format}decode`,
    args: [{ kind: "string", value: text, range }],
    expandLast: false,
    range,
  };
  const { value: content } = evaluate(call, scope());
  return isMapping(content) || isSequence(content) ? { format, value: content } : undefined;
}

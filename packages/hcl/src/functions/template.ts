import { isError } from "../diagnostics/diagnostic";
import { Refusal, ValueError } from "../diagnostics/failure";
import { formatPlace, SourceFile, type Range } from "../diagnostics/range";
import type { Environment } from "../environment";
import type { Expression } from "../syntax/ast";
import { isIdentifier } from "../syntax/identifier";
import { parseTemplate } from "../syntax/parser";
import { visitUses } from "../syntax/visit";
import { withMarks } from "../values/marking";
import { quote } from "../values/quote";
import { dynamicType } from "../values/type";
import { isMapping, type Value } from "../values/value";
import { blaming, PARTS_AS_THEY_ARE, wrongKind } from "./arguments";
import { utf8Text } from "./bytes";
import { defineFunction, lateMarkedText, parameter, type CallContext, type HclFunction } from "./define";
import { readWhole } from "./file-access";

interface Template {
  readonly text: string;
  readonly expression: Expression;
  /** Where each variable is first used. */
  readonly uses: ReadonlyMap<string, Range>;
}

const CHARACTERS_PER_STEP = 64;

/** The latest template of each name, since a loop renders one many times. */
const recent = new WeakMap<Environment, Map<string, Template>>();

function compile(name: string, text: string, environment: Environment): Template {
  const templates = recent.get(environment) ?? new Map<string, Template>();
  const known = templates.get(name);
  if (known?.text === text) return known;

  const { expression, diagnostics } = parseTemplate(new SourceFile(name, text), environment.limits);
  const failure = diagnostics.find(isError);
  if (failure?.uncatchable) throw new Refusal(failure.summary, failure.detail);
  if (failure !== undefined) {
    throw new ValueError(`${failure.summary} at ${formatPlace(failure.range ?? expression.range)}: ${failure.detail}`);
  }
  const uses = new Map<string, Range>();
  visitUses(expression, {
    traversal: (use) => uses.set(use.name, uses.get(use.name) ?? use.range),
    call: () => undefined,
  });
  const template = { text, expression, uses };
  recent.set(environment, templates.set(name, template));
  return template;
}

function render(name: string, text: string, variables: Value, context: CallContext): Value {
  context.spend(text.length / CHARACTERS_PER_STEP);
  const { expression, uses } = compile(name, text, context.environment);
  if (!isMapping(variables)) throw wrongKind("a map or an object", variables, 1);
  for (const key of variables.entries.keys()) {
    if (!isIdentifier(key)) throw new ValueError(`the key ${quote(key)} cannot be the name of a variable`, 1);
  }
  for (const [used, range] of uses) {
    if (!variables.entries.has(used))
      throw new ValueError(`it has no key ${quote(used)}, which ${formatPlace(range)} uses`, 1);
  }
  return context.evaluateTemplate(expression, variables.entries);
}

const templatefile = defineFunction({
  description: "Renders the template in a file with the given variables.",
  parameters: [lateMarkedText("path"), parameter("vars", dynamicType, { unknown: "inside" })],
  returns: dynamicType,
  mayReturnNull: true,
  run(written, variables, context) {
    const bytes = blaming(0, () => readWhole(written, context));
    return render(written, utf8Text(bytes, quote(written)), variables, context);
  },
});

const templatestring = defineFunction({
  description: "Renders the template in a string with the given variables.",
  parameters: [lateMarkedText("template"), parameter("vars", dynamicType, PARTS_AS_THEY_ARE)],
  returns: dynamicType,
  mayReturnNull: true,
  run: (text, variables, context) => withMarks(render("<template>", text, variables, context), variables.marks),
});

export const templateFunctions: Readonly<Record<string, HclFunction>> = { templatefile, templatestring };

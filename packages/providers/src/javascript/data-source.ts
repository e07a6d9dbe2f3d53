import type { BlockSchema, DataSource, ProviderParameter, ProviderProblem } from "@tfwalk/core/providers/provider";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { convert } from "@tfwalk/hcl/values/convert";
import { dynamicType, stringType } from "@tfwalk/hcl/values/type";
import { isMapping, isSequence, nullValue, objectValue, type Value } from "@tfwalk/hcl/values/value";
import type { Libraries, LibraryFunction } from "./libraries";

const SCHEMA: BlockSchema = {
  attributes: new Map([
    ["id", { type: stringType, required: true, description: "The name of the function." }],
    ["inputs", { type: dynamicType, description: "Its arguments: a tuple by position, or an object by name." }],
    ["result", { type: dynamicType, computed: true, description: "What the function returned." }],
  ]),
  blocks: new Map(),
};

const MISMATCH = "Parameter type mismatch.";

/** `data "func"`: a call to a library's function, written as a data source. */
export function funcDataSource(libraries: Libraries): DataSource {
  return {
    schema: SCHEMA,
    async read({ entries }, options) {
      const id = entries.get("id");
      const name = id?.kind === "string" ? id.value : "";
      const fn = libraries.functions.get(name);
      if (fn === undefined) return { problems: [notDefined(name, libraries)] };
      const problems: ProviderProblem[] = [];
      const args = bindInputs(fn, entries.get("inputs") ?? nullValue(), (summary, detail) => {
        problems.push({ severity: "error", summary, detail, attribute: "inputs" });
      });
      if (problems.length > 0) return { problems };
      const result = await fn.call(args, options);
      if (result.kind === "value")
        return { value: objectValue(new Map(entries).set("result", result.value)), problems };
      if (result.kind === "error") {
        return { problems: [{ severity: "error", summary: "Function returned with error.", detail: result.message }] };
      }
      return { problems: [{ severity: "error", summary: result.summary, detail: result.detail, uncatchable: true }] };
    },
  };
}

function notDefined(name: string, libraries: Libraries): ProviderProblem {
  const detail =
    libraries.explainMissing(name)?.detail ??
    `No library registers a function "${name}".${didYouMean(name, libraries.functions.keys())}`;
  return { severity: "error", summary: "Function not defined.", detail, attribute: "id" };
}

type Report = (summary: string, detail: string) => void;

/** An optional input that is left out is undefined. */
function bindInputs(fn: LibraryFunction, inputs: Value, report: Report): (Value | undefined)[] {
  if (inputs.kind !== "null" && !isSequence(inputs) && !isMapping(inputs)) {
    report(MISMATCH, "Give the inputs as a tuple, by position, or as an object, by name.");
    return [];
  }
  const named = [...fn.parameters, ...fn.optional];
  const given = isMapping(inputs)
    ? inParameterOrder(named, inputs.entries, report)
    : isSequence(inputs)
      ? inputs.items
      : [];
  const args: (Value | undefined)[] = [];
  for (let index = 0; index < Math.max(given.length, fn.parameters.length); index++) {
    const parameter = named[index] ?? (fn.optional.length === 0 ? fn.variadic : undefined);
    const input = given[index];
    if (parameter === undefined) {
      report(MISMATCH, `The function has ${named.length} parameters, but there are ${given.length} inputs.`);
      break;
    }
    if (input === undefined && index < fn.parameters.length)
      report("Missing value for parameter.", `Add an input for "${parameter.name}".`);
    else args.push(input && convertInput(input, parameter, report));
  }
  return args;
}

function inParameterOrder(
  parameters: readonly ProviderParameter[],
  inputs: ReadonlyMap<string, Value>,
  report: Report,
): (Value | undefined)[] {
  const names = new Set(parameters.map(({ name }) => name));
  for (const name of inputs.keys()) {
    if (names.has(name)) continue;
    report("Named parameter not defined.", `The function has no parameter "${name}".${didYouMean(name, names)}`);
  }
  return parameters.map(({ name }) => inputs.get(name));
}

function convertInput(input: Value, parameter: ProviderParameter, report: Report): Value {
  try {
    return convert(input, parameter.type);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    report(MISMATCH, `The input for "${parameter.name}" does not fit: ${error.message}.`);
    return input;
  }
}

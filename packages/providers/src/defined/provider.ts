import type {
  CallResult,
  ProviderContext,
  ProviderFunction,
  ProviderParameter,
  ProviderProblem,
  ProviderStart,
} from "@tfwalk/core/providers/provider";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { valueFromData } from "@tfwalk/hcl/values/data";
import { objectValue, tupleValue, type MappingValue, type Value } from "@tfwalk/hcl/values/value";
import { fitResult, toScriptJson } from "../javascript/convert";
import { refusalProblem, refusalResult, unknownConfiguration } from "../sandbox/outcome";
import { floatConverter } from "../sandbox/warnings";
import { withDeadline } from "../deadline";
import { messageOf } from "./message";
import { readFunctions, readProvider, type CheckedFunction, type CheckedProvider, type Input } from "./read";

export function startDefinedProvider(definition: unknown, context: ProviderContext): ProviderStart {
  let checked: CheckedProvider;
  try {
    checked = readProvider(definition);
  } catch (error) {
    return { kind: "failed", problems: [problemOf("Invalid provider definition", error)] };
  }
  const toFloat = floatConverter(context);
  const toData = (value: Value): unknown => JSON.parse(toScriptJson(value, toFloat));
  const functions = new Map<string, ProviderFunction>();
  let awaitsConfiguration = checked.configure !== undefined;

  function offer(added: ReadonlyMap<string, CheckedFunction>): void {
    for (const [name, fn] of added) {
      // OpenTofu would call it by the first one's signature, and before the provider is configured too.
      if (functions.has(name)) throw new ValueError(`configure gives ${name}, which is in functions already`);
      functions.set(name, providerFunction(name, fn, toData, context));
    }
  }

  async function configure(config: MappingValue): Promise<ProviderProblem[]> {
    if (!config.whollyKnown) return [unknownConfiguration("configuration")];
    awaitsConfiguration = false;
    try {
      const added = await withDeadline(
        Promise.resolve(checked.configure === undefined ? {} : checked.configure(toData(config))),
        "Configuring",
        context,
      );
      offer(readFunctions(added, "configure()"));
      return [];
    } catch (error) {
      return [problemOf("Invalid provider configuration", error)];
    }
  }

  offer(checked.functions);
  const attributes = new Map(
    checked.arguments.map(({ name, type, description, nullable }) => [
      name,
      { type, description, required: !nullable },
    ]),
  );
  return {
    kind: "started",
    provider: {
      configuration: { schema: { attributes, blocks: new Map() }, configure },
      functions: () => functions,
      missingFunction: (name) => (awaitsConfiguration ? notConfigured(name, functions.keys()) : undefined),
      close: () => Promise.resolve(),
    },
  };
}

function providerFunction(
  name: string,
  { description, parameters, returns, run }: CheckedFunction,
  toData: (value: Value) => unknown,
  context: ProviderContext,
): ProviderFunction {
  const rest = parameters.find(({ variadic }) => variadic);
  const finish = (result: unknown): CallResult => ({
    kind: "value",
    value: fitResult(valueFromData(result, context.limits), returns, "return"),
  });
  return {
    description,
    parameters: parameters.filter((parameter) => parameter !== rest).map(toParameter),
    variadic: rest && toParameter(rest),
    returns,
    call(args) {
      const named = parameters.map(
        (parameter, index) =>
          [parameter.name, (parameter.variadic ? undefined : args[index]) ?? tupleValue(args.slice(index))] as const,
      );
      try {
        const result = run(toData(objectValue(new Map(named))));
        if (!isThenable(result)) return finish(result);
        return withDeadline(result, `The call to ${name}`, context).then(finish).catch(failureOf);
      } catch (error) {
        return failureOf(error);
      }
    },
  };
}

function notConfigured(name: string, offered: Iterable<string>): ProviderProblem {
  const detail = `The provider has no function named ${name}.${didYouMean(name, offered)} It has more once it is configured, which takes a provider block, even an empty one.`;
  return { severity: "error", summary: "Function not found in provider", detail };
}

function toParameter({ name, type, description, nullable }: Input): ProviderParameter {
  return { name, type, description, allowNull: nullable };
}

function isThenable(result: unknown): result is PromiseLike<unknown> {
  return typeof (result as Partial<PromiseLike<unknown>> | null | undefined)?.then === "function";
}

function failureOf(error: unknown): CallResult {
  if (error instanceof Refusal) return refusalResult(error);
  return { kind: "error", message: messageOf(error) };
}

function problemOf(summary: string, error: unknown): ProviderProblem {
  return error instanceof Refusal ? refusalProblem(error) : { severity: "error", summary, detail: messageOf(error) };
}

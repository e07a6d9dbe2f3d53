import type {
  BlockSchema,
  Provider,
  ProviderContext,
  ProviderFunction,
  ProviderParameter,
  ProviderProblem,
} from "@tfwalk/core/providers/provider";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { lazy } from "@tfwalk/hcl/lazy";
import { dynamicType, stringType } from "@tfwalk/hcl/values/type";
import { isMapping, isSequence, type MappingValue, type Value } from "@tfwalk/hcl/values/value";
import { refusalProblem, resultOf, unknownConfiguration } from "../sandbox/outcome";
import { warnOnce } from "../sandbox/warnings";
import { commentAbove } from "./description";
import { LuaRuntime } from "./runtime";

const SCHEMA: BlockSchema = {
  attributes: new Map([
    ["lua", { type: stringType, description: "A Lua script. Each global function that it defines can be called." }],
  ]),
  blocks: new Map(),
};

const ARGUMENTS: ProviderParameter = { name: "args", type: dynamicType, allowNull: true };
const INDEX_ZERO = /\[\s*0\s*\]/;
const HIDDEN_EXEC: ProviderProblem = {
  severity: "warning",
  summary: "Lua function is hidden",
  detail: "The script defines exec, but a configuration that calls exec gets the provider's own. Rename the script's.",
  quotesNothing: true,
};

export function luaProvider(context: ProviderContext): Provider {
  const runtime = lazy(() => new LuaRuntime(context));
  const warnOfIndexZero = warnOnce(
    context,
    "Lua sequences start at 1",
    "A script that mentions [0] was passed a list. tfwalk numbers its items from 1, as Lua does, but the opentofu/lua plugin numbers them from 0. If the script was written for that plugin, add 1 to its indexes.",
  );
  const exec: ProviderFunction = {
    description: "Runs Lua code that returns a function, and calls that function with the other arguments.",
    parameters: [{ name: "code", type: stringType, description: "Lua code that returns a function." }],
    variadic: ARGUMENTS,
    returns: dynamicType,
    call: ([code, ...args]) =>
      resultOf(() => {
        if (code?.kind !== "string") throw new ValueError("the code must be a string");
        if (INDEX_ZERO.test(code.value) && args.some(holdsSequence)) warnOfIndexZero();
        return runtime().exec(code.value, args);
      }),
  };
  const functions = new Map([["exec", exec]]);

  function addFunctions(script: string): void {
    const lines = script.split(/\r\n?|\n/);
    const mentionsIndexZero = INDEX_ZERO.test(script);
    for (const { name, line, call } of runtime().load(script)) {
      if (name === "exec") {
        context.warn(HIDDEN_EXEC);
        continue;
      }
      functions.set(name, {
        description: line === 0 ? undefined : commentAbove(lines, line),
        parameters: [],
        variadic: ARGUMENTS,
        returns: dynamicType,
        call(args) {
          if (mentionsIndexZero && args.some(holdsSequence)) warnOfIndexZero();
          return resultOf(() => call(args));
        },
      });
    }
  }

  function configure(config: MappingValue): ProviderProblem[] {
    const script = config.entries.get("lua");
    if (script?.kind === "unknown") return [unknownConfiguration("script")];
    try {
      if (script?.kind === "string") addFunctions(script.value);
      return [];
    } catch (error) {
      if (error instanceof Refusal) return [{ ...refusalProblem(error), attribute: "lua" }];
      if (!(error instanceof ValueError)) throw error;
      return [{ severity: "error", summary: "Invalid Lua script", detail: error.message, attribute: "lua" }];
    }
  }

  return {
    configuration: { schema: SCHEMA, configure: (config) => Promise.resolve(configure(config)) },
    functions: () => functions,
    close: () => Promise.resolve(),
  };
}

function holdsSequence(value: Value): boolean {
  return isSequence(value) || (isMapping(value) && [...value.entries.values()].some(holdsSequence));
}

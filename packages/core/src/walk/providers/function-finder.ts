import { error, refusal, withCode, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { unknownFunction } from "@tfwalk/hcl/eval/basic-scope";
import { parameter, type HclFunction } from "@tfwalk/hcl/functions/define";
import { builtinNames, findBuiltin } from "@tfwalk/hcl/functions/table";
import { lazy } from "@tfwalk/hcl/lazy";
import type { CallExpression } from "@tfwalk/hcl/syntax/ast";
import type { Origin } from "@tfwalk/hcl/values/origin";
import { dynamicType } from "@tfwalk/hcl/values/type";
import { unknownValue } from "@tfwalk/hcl/values/value";
import { formatFunctionName, functionNamed, type SuppliedFunctionName } from "../../addresses/function";
import type { ModuleTree } from "../../config/model";
import type { InstanceScope } from "../../evaluation/instance-scope";
import { offlineOrigin, PLACEHOLDER } from "../../evaluation/unknowns";
import type { ProviderFunctionTracker } from "../../graph/function-tracker";
import type { FunctionCaller } from "./function-caller";
import { problemAt } from "./problems";
import { ProviderInstance } from "./provider-instance";
import type { Providers } from "./providers";
import { typeFunction } from "./type-function";

/** Finds the function behind a call. It configures nothing: the call's edge has seen to that. */
export class FunctionFinder {
  readonly #tracker: ProviderFunctionTracker;
  readonly #providers: Providers;
  readonly #caller: FunctionCaller;
  /** The calls that have an edge. Any other might find its provider ready on one run, and not on the next. */
  readonly #withEdges: ReadonlySet<Range>;
  /** A template is parsed anew for the walk, so its calls are known by their places. */
  readonly #placesWithEdges: () => ReadonlySet<string>;
  readonly #found = new Map<ModuleTree, Map<string, HclFunction>>();

  constructor(tracker: ProviderFunctionTracker, providers: Providers, caller: FunctionCaller) {
    this.#tracker = tracker;
    this.#providers = providers;
    this.#caller = caller;
    this.#withEdges = new Set(tracker.calls.map(({ range }) => range));
    this.#placesWithEdges = lazy(
      () =>
        new Set(
          tracker.calls.map(({ module, name, range }) => callKey(module, formatFunctionName(name), range.startOffset)),
        ),
    );
  }

  find(call: CallExpression, scope: InstanceScope): HclFunction | Diagnostic {
    const known = this.#foundBefore(call, scope);
    if (known !== undefined) return known;
    const name = functionNamed(call.name);
    if (call.name === "type" && scope.names.adHoc === true) return typeFunction;
    if (name?.kind === "core") return findBuiltin(name.name) ?? unknownFunction(call, builtinNames());
    if (name !== undefined) return this.#findInProvider(name, call, scope);
    const detail = `${call.name} is in no namespace. Write core::NAME, provider::PROVIDER::NAME, provider::PROVIDER::ALIAS::NAME or symbols::LIBRARY::NAME.`;
    return error("Unknown function namespace", detail, call.range);
  }

  #foundBefore({ name, range }: CallExpression, { instance }: InstanceScope): HclFunction | undefined {
    return this.#withEdges.has(range) && !instance.isStandIn ? this.#found.get(instance.tree)?.get(name) : undefined;
  }

  #findInProvider(name: SuppliedFunctionName, call: CallExpression, scope: InstanceScope): HclFunction | Diagnostic {
    if (scope.instance.isStandIn) return unknownResult(PLACEHOLDER.origin);
    const module = scope.instance.tree.path;
    const hasEdge =
      this.#withEdges.has(call.range) ||
      this.#placesWithEdges().has(callKey(module, call.name, call.range.startOffset));
    const isDeclared = name.kind === "symbols" || scope.instance.tree.module.requiredProviders.has(name.provider);
    if (!hasEdge && isDeclared && scope.names.adHoc !== true) return hasNoEdge(call, scope);
    const binding = this.#tracker.find(module, name);
    if (binding === undefined) {
      if (name.kind === "symbols")
        return refusal("Missing symbol library", `Add a symbols "${name.library}" block to this module.`, call.range);
      return refusal(
        "Unknown function provider",
        `Add ${name.provider} to this module's required_providers.`,
        call.range,
      );
    }
    const selected = this.#providers.select(binding, scope);
    if (selected === undefined) return notInitialised(call, binding.node.block?.forEach !== undefined);
    if (!(selected instanceof ProviderInstance)) return "severity" in selected ? selected : unknownResult(selected);

    const { state } = selected;
    if (state.kind === "idle") return notInitialised(call, false);
    if (state.kind === "deferred") return unknownResult(state.origin);
    if (state.kind === "unavailable") {
      return unknownResult(offlineOrigin(`${call.name}()`, `comes from a provider that ${state.reason}`));
    }
    const found = state.functions.get(name.name);
    if (found !== undefined) {
      const bound = this.#caller.bind(selected, call.name, name.name, found);
      // With a key, each instance of the module may have another instance of the provider.
      if (binding.instanceKey === undefined) {
        const { tree } = scope.instance;
        this.#found.set(tree, (this.#found.get(tree) ?? new Map<string, HclFunction>()).set(call.name, bound));
      }
      return bound;
    }

    const problem = state.provider.missingFunction?.(name.name);
    if (problem !== undefined) return problemAt(problem, call.range, selected.hidesMessages);
    const detail = `${binding.node.address} has no function named ${name.name}.${didYouMean(name.name, state.functions.keys())}`;
    if (state.provider.configuration !== undefined || selected.supplier.embedded) {
      return error("Function not found in provider", detail, call.range);
    }
    const advice = " A plugin that is not configured may lack some of its functions.";
    const notFound = refusal("Function not found in provider", detail + advice, call.range);
    return withCode("function-not-found-in-unconfigured-provider", notFound);
  }
}

function callKey(module: string, name: string, offset: number): string {
  return `${module} ${name} ${offset}`;
}

function unknownResult(origin: Origin | undefined): HclFunction {
  return {
    description: "",
    parameters: [],
    variadic: parameter("arguments", dynamicType, { null: true, unknown: "anywhere" }),
    returns: dynamicType,
    mayReturnNull: true,
    invoke: () => unknownValue(dynamicType, origin),
  };
}

function hasNoEdge({ name, range }: CallExpression, { instance }: InstanceScope): Diagnostic {
  const detail = instance.tree.module.filenames.includes(range.filename)
    ? `No edge makes this call to ${name} wait for its provider. ProviderFunctionTransformer adds those edges.`
    : `${name} is called in a template that is read only during the walk, so nothing makes it wait for its provider. ` +
      "Give templatefile a path built from literals, variables and locals, or call the function outside the template.";
  return refusal("Uninitialized function provider", detail, range);
}

function notInitialised({ name, range }: CallExpression, repeated: boolean): Diagnostic {
  const cause = repeated
    ? "has for_each, so it has no single instance to call. Hand one instance to a module, and call it there."
    : "was not initialised before this call.";
  return refusal("Uninitialized function provider", `The provider of ${name} ${cause}`, range);
}

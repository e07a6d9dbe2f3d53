import {
  formatFunctionName,
  type ProviderFunctionName,
  type SymbolFunctionName,
} from "@tfwalk/core/addresses/function";
import type { Reference } from "@tfwalk/core/addresses/reference";
import type { ModuleTree } from "@tfwalk/core/config/model";
import type { Draft, DraftVertex } from "@tfwalk/core/graph/draft";
import type { ProviderBinding } from "@tfwalk/core/graph/function-tracker";
import { callsAt, type PlacedCall } from "@tfwalk/core/graph/notable";
import { FileReadScanner } from "@tfwalk/core/references/file-reads";
import type { FileCall } from "@tfwalk/core/references/scan";
import { error, warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import type { StandardTransformer } from "../standard";
import type { ProviderResolver } from "./resolver";

/**
 * Makes each vertex that calls a provider function wait for the configuration that supplies it, and records the answer
 * in the tracker. So when a scope asks for the function during the walk, its provider is configured already.
 */
export class ProviderFunctionTransformer implements StandardTransformer {
  readonly name = "ProviderFunctionTransformer";
  readonly #providers: ProviderResolver;

  constructor(providers: ProviderResolver) {
    this.#providers = providers;
  }

  transform(draft: Draft): readonly Diagnostic[] {
    const connector = new CallConnector(draft, this.#providers);
    (draft.notable?.calls ?? draft.graph.vertices.flatMap(callsAt)).forEach((call) => connector.connectCall(call));
    return connector.diagnostics;
  }
}

/** The answer for one function name in one module. */
interface Supply {
  readonly binding: ProviderBinding;
  readonly supplier: DraftVertex;
  readonly called: string;
}

class CallConnector {
  readonly diagnostics: Diagnostic[] = [];
  readonly #draft: Draft;
  readonly #providers: ProviderResolver;
  readonly #files: FileReadScanner;
  readonly #supplies = new Map<string, Map<ProviderFunctionName, Supply>>();

  constructor(draft: Draft, providers: ProviderResolver) {
    this.#draft = draft;
    this.#providers = providers;
    this.#files = new FileReadScanner(draft.config);
  }

  connectCall({ vertex, call }: PlacedCall): void {
    const module = call.module ?? vertex.value.module;
    if ("subject" in call) this.#connect(vertex, module, call);
    else if (call.name === "templatefile") this.#connectTemplate(vertex, module, call);
  }

  #connectTemplate(vertex: DraftVertex, module: string, fileCall: FileCall): void {
    const tree = this.#draft.config.modules.get(module);
    // With no provider that could be called, there is no need to open the template.
    if (tree === undefined || tree.module.requiredProviders.size + tree.module.libraries.size === 0) return;
    for (const { calls } of this.#files.readsOf(fileCall, tree)) {
      for (const call of calls) this.#connect(vertex, module, call);
    }
  }

  #connect(vertex: DraftVertex, module: string, reference: Reference): void {
    const { subject, range = vertex.value.range } = reference;
    if (subject.kind !== "function") return;
    const name = subject.function;
    if (name.kind === "symbols") {
      this.#connectLibrary(vertex, module, name, range, reference.via);
      return;
    }
    const supply = this.#supplies.get(module)?.get(name) ?? this.#resolve(module, name, reference);
    if (supply === undefined) return;
    this.#draft.graph.connect(vertex, supply.supplier, { kind: "provider-function", function: supply.called, range });
    if (range !== undefined)
      this.#draft.tracker.record({ module, name, binding: supply.binding, caller: vertex.id, range });
  }

  /** A library that is not imported makes no edge, and fails a plan, as an undeclared name does. */
  #connectLibrary(
    vertex: DraftVertex,
    module: string,
    name: SymbolFunctionName,
    range: Range | undefined,
    via: string | undefined,
  ): void {
    const { graph, tracker } = this.#draft;
    const binding = this.#providers.library(module, name.library);
    if (binding === undefined) return;
    const supplier = this.#draft.vertexOf(binding.node);
    // A variable's type has the form of a call, but nothing is called.
    if (via === "foreign") {
      graph.connect(vertex, supplier, { kind: "reference", range });
      return;
    }
    graph.connect(vertex, supplier, { kind: "provider-function", function: formatFunctionName(name), range });
    tracker.bind(module, name, binding);
    if (range !== undefined) tracker.record({ module, name, binding, caller: vertex.id, range });
  }

  #resolve(module: string, name: ProviderFunctionName, { range, via }: Reference): Supply | undefined {
    const tree = this.#draft.config.modules.get(module);
    if (tree === undefined) throw new TypeError(`A reference is placed in "${module}", which is not a module.`);
    if (!tree.module.requiredProviders.has(name.provider)) {
      // A template may never be rendered, so its errors are for the walk to report.
      if (via !== "templatefile") this.diagnostics.push(unknownProvider(tree, name, range));
      return undefined;
    }
    const exact = this.#providers.resolve(tree, { name: name.provider, alias: name.alias });
    if (exact === undefined) this.diagnostics.push(undeclaredAlias(name, range));
    const binding = exact ?? this.#providers.resolveDefault(tree, name.provider);
    this.#draft.tracker.bind(module, name, binding);
    const supply = { binding, supplier: this.#draft.vertexOf(binding.node), called: formatFunctionName(name) };
    const known = this.#supplies.get(module) ?? new Map<ProviderFunctionName, Supply>();
    this.#supplies.set(module, known.set(name, supply));
    return supply;
  }
}

function unknownProvider({ module }: ModuleTree, name: ProviderFunctionName, range: Range | undefined): Diagnostic {
  return error(
    "Unknown function provider",
    `To call ${formatFunctionName(name)}, list "${name.provider}" in the required_providers of this very module. ` +
      `A provider block, or an entry in the caller, is not enough.${didYouMean(name.provider, module.requiredProviders.keys())}`,
    range,
  );
}

function undeclaredAlias({ provider, alias = "" }: ProviderFunctionName, range: Range | undefined): Diagnostic {
  return warning(
    "Undeclared provider alias",
    `This module has no provider ${provider}.${alias}, so the call goes to the default configuration of ${provider}. ` +
      "Declare the alias or hand it in, or drop it from the call.",
    range,
  );
}

import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { compareText } from "@tfwalk/hcl/values/text";
import { formatType } from "@tfwalk/hcl/values/type-text";
import { formatFunctionName } from "../../addresses/function";
import { compareRanges } from "../../evaluation/notes";
import type { TrackedCall } from "../../graph/function-tracker";
import type { ProviderNode } from "../../nodes/provider";
import type { FindSupplier, ProviderFunction, ProviderParameter } from "../../providers/provider";
import type { FunctionReport } from "../../reports/result";
import type { Providers } from "./providers";

interface Use {
  readonly node: ProviderNode;
  readonly name: string;
  readonly written: string;
  /** A module that is called twice has each call site twice. */
  readonly sites: Set<Range>;
}

/** One report for each function in `calls`, and for each further one that the configurations in `offers` have. */
export function reportFunctions(
  calls: readonly TrackedCall[],
  offers: readonly TrackedCall[],
  providers: Providers,
  findSupplier: FindSupplier,
): FunctionReport[] {
  const uses = new Map<ProviderNode, Map<string, Use>>();
  const useOf = ({ binding: { node }, name }: TrackedCall): Use => {
    let byName = uses.get(node);
    if (byName === undefined) uses.set(node, (byName = new Map<string, Use>()));
    let use = byName.get(name.name);
    if (use === undefined)
      byName.set(name.name, (use = { node, name: name.name, written: formatFunctionName(name), sites: new Set() }));
    return use;
  };
  calls.forEach((call) => useOf(call).sites.add(call.range));
  for (const offer of offers) {
    for (const name of functionsOf(offer.binding.node, providers).keys())
      useOf({ ...offer, name: { ...offer.name, name } });
  }
  return [...uses.values()]
    .flatMap((byName) => [...byName.values()])
    .sort((a, b) => compareText(a.node.id, b.node.id) || compareText(a.name, b.name))
    .map(({ node, name, written, sites }) => {
      const declared = functionsOf(node, providers).get(name);
      const isHidden = providers.instancesOf(node).some(({ hidesMessages }) => hidesMessages);
      const description = isHidden ? undefined : declared?.description;
      return {
        name: written,
        supplier: node.id,
        runtime: findSupplier(node.source, node.library).runtime,
        ...(declared && { signature: formatSignature(name, declared), description }),
        callSites: [...sites].sort(compareRanges),
      };
    });
}

function functionsOf(node: ProviderNode, providers: Providers): ReadonlyMap<string, ProviderFunction> {
  const offered = providers.instancesOf(node).flatMap(({ state }) => (state.kind === "ready" ? [state.functions] : []));
  return offered.length === 1 && offered[0] !== undefined ? offered[0] : new Map(offered.flatMap((map) => [...map]));
}

function formatSignature(name: string, { parameters, variadic, returns }: ProviderFunction): string {
  const format = (parameter: ProviderParameter, dots = ""): string =>
    `${parameter.name} ${dots}${formatType(parameter.type)}`;
  const all = [...parameters.map((parameter) => format(parameter)), ...(variadic ? [format(variadic, "...")] : [])];
  return `${name}(${all.join(", ")}) ${formatType(returns)}`;
}

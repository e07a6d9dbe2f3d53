import { error, warning, withCode, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { formatPlace, type Range } from "@tfwalk/hcl/diagnostics/range";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { formatInstance, type InstanceAddress } from "../addresses/instance";
import { literalAddress } from "../addresses/parse-instance";
import { formatProviderReference, formatProviderSource } from "../addresses/provider";
import { formatResource } from "../addresses/resource";
import { hasProviderArgument } from "./blocks/resource";
import type { Import, Module, ProviderReference } from "./model";
import { sourceOf } from "./provider-source";

/** What is wrong between the blocks of one module, wherever it is called from. */
export function checkModule(module: Module): Diagnostic[] {
  return [
    ...providerKeys(module),
    ...undeclaredActions(module),
    ...doubleNames(module),
    ...importProviders(module),
    ...duplicateImports(module),
  ];
}

function* providerKeys(module: Module): Iterable<Diagnostic> {
  for (const { provider } of module.resources.values()) {
    const detail = whyKeyIsWrong(module, provider);
    if (detail !== undefined) yield error("Invalid resource provider configuration", detail, provider.range);
  }
  for (const { inParent } of [...module.moduleCalls.values()].flatMap(({ providers }) => providers)) {
    const detail = whyKeyIsWrong(module, inParent);
    if (detail !== undefined) yield error("Invalid module provider configuration", detail, inParent.range);
  }
}

function* undeclaredActions({ resources, actions }: Module): Iterable<Diagnostic> {
  for (const { actionTriggers } of resources.values()) {
    if (actionTriggers.length === 0) continue;
    for (const { address, range } of actionTriggers.flatMap((trigger) => trigger.actions)) {
      if (actions.has(address)) continue;
      yield error(
        "Reference to undeclared action",
        `This module has no ${address}.${didYouMean(address, actions.keys())}`,
        range,
      );
    }
  }
}

function whyKeyIsWrong({ providers }: Module, reference: ProviderReference): string | undefined {
  if (reference.alias === undefined) return undefined;
  const name = formatProviderReference(reference);
  const hasInstances = providers.get(name)?.forEach !== undefined;
  if (hasInstances === (reference.key !== undefined)) return undefined;
  return hasInstances
    ? `${name} uses for_each, so choose one of its instances: ${name}[KEY].`
    : `This module has no block for ${name} with for_each, so leave out the key.`;
}

/** One provider under two local names, of which the second may be implied by a resource's type. */
function* doubleNames(module: Module): Iterable<Diagnostic> {
  const names = new Map<string, string>();
  const doubled = (name: string, range: Range): Diagnostic[] => {
    const source = formatProviderSource(sourceOf(module, name));
    const other = names.get(source);
    if (other === undefined) return [];
    const detail = `This module calls ${source} both ${other} and ${name}. Use one name for it.`;
    return [warning("Duplicate required provider", detail, range)];
  };
  for (const { name, source, range } of module.requiredProviders.values()) {
    yield* doubled(name, range);
    names.set(formatProviderSource(source), name);
  }
  if (names.size === 0) return;
  for (const resource of module.resources.values()) {
    const { name } = resource.provider;
    if (!hasProviderArgument(resource) && !module.requiredProviders.has(name)) yield* doubled(name, resource.range);
  }
}

function* importProviders({ imports, resources }: Module): Iterable<Diagnostic> {
  for (const { to, provider } of imports) {
    if (provider === undefined) continue;
    const target = resources.get(formatResource(to.resource));
    const own = target && hasProviderArgument(target) ? formatProviderReference(target.provider) : undefined;
    if (to.module.length > 0 || (target !== undefined && own !== formatProviderReference(provider))) {
      const detail = "An import uses the provider of the resource that it fills. Set it there, and remove this.";
      yield error("Invalid import provider argument", detail, provider.range);
    }
  }
}

function* duplicateImports({ imports }: Module): Iterable<Diagnostic> {
  const seen = new Map<string, Range>();
  for (const { to, range } of imports) {
    const address = literalTarget(to);
    if (address === undefined) continue;
    const name = formatInstance(address);
    const first = seen.get(name);
    if (first === undefined) seen.set(name, range);
    else {
      const detail = `The block at ${formatPlace(first)} imports it already. Keep one of the two.`;
      yield withCode(
        "duplicate-import",
        error(`Duplicate import configuration for ${JSON.stringify(name)}`, detail, range),
      );
    }
  }
}

function literalTarget({ module, resource, key }: Import["to"]): InstanceAddress | undefined {
  return literalAddress({ module, resource: { address: resource, key } });
}

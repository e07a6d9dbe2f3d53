import { error, warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { formatPlace, type Range } from "@tfwalk/hcl/diagnostics/range";
import { DEFAULT_HOST, formatProviderReference, formatProviderSource } from "../../addresses/provider";
import type { Module, ModuleCall, ProviderBlock } from "../model";
import { sourceOf } from "../provider-source";

type Passed = ModuleCall["providers"][number];

const UNDEFINED = "Reference to undefined provider";

/** What is wrong in how a call hands its providers to the module that it calls. */
export function* checkProviders(parent: Module, call: ModuleCall, child: Module): Iterable<Diagnostic> {
  const expected = new Set(
    [...child.requiredProviders.values()].flatMap(({ name, configurationAliases }) =>
      configurationAliases.map((alias) => formatProviderReference({ name, alias })),
    ),
  );
  const passedNames = new Set(call.providers.map(({ inChild }) => formatProviderReference(inChild)));
  for (const name of expected) {
    if (passedNames.has(name) || isConfigured(child.providers.get(name))) continue;
    const detail = `The module expects the configuration ${name}. Pass one with providers = { ${name} = … }.`;
    yield error("Missing required provider configuration", detail, call.range);
  }
  for (const passed of call.providers) {
    yield* checkWelcome(passed, child, expected);
    yield* checkSameProvider(passed, parent, child);
  }
  for (const [name, block] of child.providers) {
    if (isConfigured(block)) continue;
    const detail = `An empty block is no longer how a module asks for ${name}. List it in required_providers instead.`;
    yield warning("Redundant empty provider block", detail, block.range);
  }
}

/** Where a call rules out provider blocks in all the modules below it. */
export function restrictionOf({ repetition, dependsOn }: ModuleCall): Range | undefined {
  return repetition?.expression.range ?? dependsOn[0]?.range;
}

export function checkRestriction(restriction: Range, child: Module): readonly Diagnostic[] {
  const block = [...child.providers.values()].find(isConfigured);
  if (block === undefined) return [];
  const detail =
    `A module under this call configures its own provider, at ${formatPlace(block.range)}. ` +
    "Move that block to the root module, and pass the provider down.";
  return [error("Module is incompatible with count, for_each, enabled and depends_on", detail, restriction)];
}

/** An empty block only stands in for a configuration that the caller passes. */
function isConfigured(block: ProviderBlock | undefined): boolean {
  return (
    block !== undefined && (block.version !== undefined || block.body.attributes.length + block.body.blocks.length > 0)
  );
}

function* checkWelcome({ inChild }: Passed, child: Module, expected: ReadonlySet<string>): Iterable<Diagnostic> {
  const name = formatProviderReference(inChild);
  const block = child.providers.get(name);
  if (isConfigured(block)) {
    const detail = `The module configures ${name} itself. Remove this entry, or that provider block.`;
    yield error("Cannot override provider configuration", detail, inChild.range);
  } else if (block === undefined && !expected.has(name) && !child.requiredProviders.has(name)) {
    const { host, namespace } = sourceOf(child, inChild.name);
    const isGuessable =
      !child.requiredProviders.has(inChild.name) || (host === DEFAULT_HOST && namespace === "hashicorp");
    const list = inChild.alias === undefined ? "required_providers" : "configuration_aliases";
    yield (isGuessable ? warning : error)(
      UNDEFINED,
      `The module does not declare ${name}. Add it to its ${list}.`,
      inChild.range,
    );
  }
}

function* checkSameProvider({ inChild, inParent }: Passed, parent: Module, child: Module): Iterable<Diagnostic> {
  const wanted = formatProviderSource(sourceOf(child, inChild.name));
  // If the caller requires a provider under the child's local name, OpenTofu compares with that one.
  const name = inChild.alias === undefined && parent.requiredProviders.has(inChild.name) ? inChild.name : inParent.name;
  const given = formatProviderSource(sourceOf(parent, name));
  if (given === wanted) return;
  const detail = `Here ${name} is ${given}, but in the module ${inChild.name} is ${wanted}. Give both one source in required_providers.`;
  yield error("Provider type mismatch", detail, inChild.range);
}

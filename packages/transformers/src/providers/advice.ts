import type { ModuleTree, ProviderReference } from "@tfwalk/core/config/model";

/** How to give a module a provider configuration that it names but does not have. */
export function adviceOnMissing({ module, caller }: ModuleTree, { name, alias }: ProviderReference): string {
  if (caller !== undefined) {
    const cause = alias === undefined ? "What is only inherited cannot be handed on" : "An alias is never inherited";
    return `${cause}: hand it in with the providers argument of module.${caller.call.name}.`;
  }
  if (alias === undefined) return "Add a provider block for it, or list it in required_providers.";
  return module.requiredProviders.get(name)?.configurationAliases.includes(alias) === true
    ? "This module expects it from a caller, so name a root module that calls this one, such as an example."
    : "Add a provider block with that alias.";
}

export { defineFunction, defineProvider, type ProviderDefinition } from "@tfwalk/providers/define";
export { installProviders } from "./api/provider-install";
export { serveProvider } from "./api/provider-serve";

export { defineFunction, defineProvider, type ProviderDefinition } from "@tfwalk/providers/define";

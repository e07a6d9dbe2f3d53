import { impliedSource, type ProviderSource } from "../addresses/provider";
import type { Module } from "./model";

/** The provider that a local name stands for in one module. */
export function sourceOf(module: Module, localName: string): ProviderSource {
  return module.requiredProviders.get(localName)?.source ?? impliedSource(localName);
}

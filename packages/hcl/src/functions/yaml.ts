import type { HclFunction } from "./define";

export const yamlFunctions: Readonly<Record<string, HclFunction>> = {};

import type { HclFunction } from "./define";

export const templateFunctions: Readonly<Record<string, HclFunction>> = {};

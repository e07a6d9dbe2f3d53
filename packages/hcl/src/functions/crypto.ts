import type { HclFunction } from "./define";

export const cryptoFunctions: Readonly<Record<string, HclFunction>> = {};

import type { HclFunction } from "./define";

export const csvFunctions: Readonly<Record<string, HclFunction>> = {};

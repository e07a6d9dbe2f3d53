import type { HclFunction } from "./define";

export const encodingFunctions: Readonly<Record<string, HclFunction>> = {};

import type { HclFunction } from "./define";

export const networkFunctions: Readonly<Record<string, HclFunction>> = {};

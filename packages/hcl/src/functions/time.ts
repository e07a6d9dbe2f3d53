import type { HclFunction } from "./define";

export const timeFunctions: Readonly<Record<string, HclFunction>> = {};

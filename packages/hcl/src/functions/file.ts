import type { HclFunction } from "./define";

export const fileFunctions: Readonly<Record<string, HclFunction>> = {};

import type { Limits } from "@tfwalk/library/index";
import { checkChoice, UsageError } from "./usage-error";

const byteUnits = { B: 1, kB: 1e3, MB: 1e6, GB: 1e9, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 };
const timeUnits = { ms: 1, s: 1000, min: 60_000 };

/** Reads each `--limit file-size=64MiB`. The names are those of `defaults`, in kebab case. */
export function parseLimits(assignments: readonly string[], defaults: Limits): Partial<Limits> {
  const names = Object.keys(defaults).map((key) => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`));
  return Object.fromEntries(
    assignments.map((assignment) => {
      const [name = "", ...amount] = assignment.split("=");
      checkChoice("The name of a limit", name.trim(), names);
      const key = name.trim().replace(/-./g, (pair) => pair.slice(1).toUpperCase());
      return [key, parseAmount(name.trim(), amount.join("="))];
    }),
  );
}

function parseAmount(name: string, text: string): number {
  const units = Object.entries(unitsOf(name));
  const [, digits, unit = ""] = /^(\d+(?:\.\d+)?(?:e\d+)?) *([a-z]*)$/.exec(text.trim().toLowerCase()) ?? [];
  const factor = unit === "" ? 1 : units.find(([symbol]) => symbol.toLowerCase() === unit)?.[1];
  const amount = Math.floor(Number(digits) * (factor ?? NaN));
  if (Number.isSafeInteger(amount) && amount > 0) return amount;
  const suffixes = units.length > 0 ? `, which may end in ${units.map(([symbol]) => symbol).join(", ")}` : "";
  throw new UsageError(`--limit ${name}=N takes a positive number${suffixes}; not "${text}".`);
}

function unitsOf(name: string): Readonly<Record<string, number>> {
  if (/-(size|memory)$/.test(name)) return byteUnits;
  return name.endsWith("-time") ? timeUnits : {};
}

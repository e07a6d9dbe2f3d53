const KIND_NOUNS = new Map([
  ["data", "data source"],
  ["ephemeral", "ephemeral resource"],
  ["order", "ordering step"],
  ["root", "end of the walk"],
]);

export function nounOf(kind: string): string {
  return KIND_NOUNS.get(kind) ?? kind;
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function waveRange(items: readonly { readonly wave: number }[]): string {
  const first = items.reduce((lowest, { wave }) => Math.min(lowest, wave), Infinity);
  const last = items.reduce((highest, { wave }) => Math.max(highest, wave), 0);
  return first === last ? `wave ${first}` : `waves ${first}–${last}`;
}

/** Puts `a2` before `a10`. */
export const compareNames = new Intl.Collator("en", { numeric: true }).compare;

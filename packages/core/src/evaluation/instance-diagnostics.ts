import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";

/** More distinct messages than this at one place add nothing but length. */
const MOST_AT_ONE_PLACE = 10;

interface Group {
  readonly diagnostic: Diagnostic;
  readonly address: string;
  others: number;
}

/** One mistake in a block with a thousand instances is one diagnostic, which names the first and counts the rest. */
export function mergeInstanceDiagnostics<Result extends { readonly diagnostics: readonly Diagnostic[] }>(
  results: readonly Result[],
  addressOf: (result: Result) => string,
): Diagnostic[] {
  if (results.every(({ diagnostics }) => diagnostics.length === 0)) return [];
  const places = new Map<string, Group[]>();
  for (const result of results) {
    for (const diagnostic of result.diagnostics) {
      const { summary, detail, range } = diagnostic;
      const place = `${range?.filename ?? ""}:${range?.startOffset ?? 0}:${summary}`;
      const groups = places.get(place) ?? [];
      places.set(place, groups);
      const group = groups.find((other) => other.diagnostic.detail === detail) ?? groups[MOST_AT_ONE_PLACE - 1];
      if (group === undefined) groups.push({ diagnostic, address: addressOf(result), others: 0 });
      else group.others++;
    }
  }
  return [...places.values()].flat().map(withInstance);
}

function withInstance({ diagnostic, address, others }: Group): Diagnostic {
  if (address === "" || (others === 0 && diagnostic.detail.includes(address))) return diagnostic;
  const more = others === 0 ? "" : ` and ${others} more`;
  return { ...diagnostic, detail: `${diagnostic.detail}\n\nIn ${address}${more}.` };
}

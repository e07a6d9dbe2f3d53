import { ExactNumber, type ValueReport } from "@tfwalk/library/index";

type Data = ValueReport["value"];
type Mask = ValueReport["unknown"];

/** A value with its masks applied: all that may be shown of it, and nothing else. */
export type ValueTree =
  | { readonly kind: "unknown" | "literal"; readonly text: string }
  /** `fate` is how it compares with the secret that it follows. With none, it is taken to differ. */
  | { readonly kind: "hidden"; readonly text: string; readonly fate?: "kept" | "unsure" | "unknown" }
  | { readonly kind: "string"; readonly text: string }
  | { readonly kind: "list"; readonly items: readonly ValueTree[] }
  | { readonly kind: "object"; readonly entries: ReadonlyMap<string, ValueTree> };

export function treeOf(report: ValueReport, showSensitive: boolean): ValueTree {
  const origins = new Map(
    report.unknownParts?.map(({ path, origin }) => [path.map((key) => `/${key}`).join(""), origin]),
  );

  function build(data: Data | undefined, unknown: Mask | undefined, hidden: Mask | undefined, path = ""): ValueTree {
    const isOffline = (origins.get(path) ?? report.unknownFrom)?.offline === true;
    const unknownText = isOffline ? "(not known offline)" : "(known after apply)";
    if (hidden === true)
      return { kind: "hidden", text: "(sensitive value)", ...(unknown === true && { fate: "unknown" }) };
    if (unknown === true) return { kind: "unknown", text: unknownText };
    if (typeof data === "string") return { kind: "string", text: data };
    if (typeof data !== "object" || data === null || data instanceof ExactNumber) {
      return {
        kind: "literal",
        text: String(data ?? null).replace(/^(-?)Infinity$/, (_, sign) => `${sign ? "-" : "+"}Inf`),
      };
    }
    const [parts, unknowns, hiddens] = [partsOf(data), partsOf(unknown), partsOf(hidden)];
    const buildPart = (key: string): ValueTree =>
      build(parts.get(key), unknowns.get(key), hiddens.get(key), origins.size === 0 ? "" : `${path}/${key}`);
    if (Array.isArray(data)) return { kind: "list", items: [...parts.keys()].map(buildPart) };
    // Only the mask has the keys of the unknown attributes.
    const keys = [...new Set([...parts.keys(), ...unknowns.keys()])].sort();
    return { kind: "object", entries: new Map(keys.map((key) => [key, buildPart(key)])) };
  }

  return build(report.value, report.unknown, showSensitive ? false : report.sensitiveParts);
}

function partsOf<Part>(
  whole: readonly Part[] | Readonly<Record<string, Part>> | boolean | undefined,
): Map<string, Part> {
  return new Map(typeof whole === "object" ? Object.entries<Part>(whole) : []);
}

/** Two values that may differ, as two unknowns may, are not the same. */
export function isSame(first: ValueTree | undefined, second: ValueTree | undefined): boolean {
  if (first?.kind === "list" && second?.kind === "list") {
    return (
      first.items.length === second.items.length && first.items.every((item, at) => isSame(item, second.items[at]))
    );
  }
  if (first?.kind === "object" && second?.kind === "object") {
    const { entries } = second;
    return (
      first.entries.size === entries.size && [...first.entries].every(([key, part]) => isSame(part, entries.get(key)))
    );
  }
  if (first?.kind === "hidden" && second?.kind === "hidden") return second.fate === "kept";
  return (
    (first?.kind === "string" || first?.kind === "literal") && second?.kind === first.kind && second.text === first.text
  );
}

const ESCAPES = new Map([
  ["\n", "\\n"],
  ["\r", "\\r"],
  ["\t", "\\t"],
]);

export function quote(text: string): string {
  return `"${text.replace(/["\\\n\r\t]/g, (character) => ESCAPES.get(character) ?? `\\${character}`)}"`;
}

/** The lines of a string that reads best as a heredoc. One must end in a newline, or the heredoc would add it. */
export function heredocLines(text: string): string[] | undefined {
  const lines = text.split("\n");
  const fits = lines.pop() === "" && lines.length > 1 && !/[^\n\P{Cc}]/u.test(text);
  return fits && lines.every((line) => line.trim() !== "EOT") ? lines : undefined;
}

/** What is worth knowing about a value besides the value. */
export function notesOn({ unknownFrom, asWritten, asStored }: ValueReport): string[] {
  return [
    ...(unknownFrom === undefined ? [] : [`${unknownFrom.subject} ${unknownFrom.reason}`]),
    ...(asWritten ? [asStored ? "as stored" : "as written"] : []),
  ];
}

import type { Diagnostic, Gap, Range } from "@tfwalk/library/index";
import type { Sliced } from "@tfwalk/library/own-process";
import { printable } from "../../io/line";
import type { Findings } from "../findings";

const FORMAT_VERSION = "1.0";
/** The items in one piece of a list. */
const BATCH = 256;
const MOST_REMEMBERED = 2048;

/** JSON text, in pieces. */
export type Pieces = Iterable<string>;

/** `JSON.stringify` leaves raw some characters that a terminal would obey. */
export function json(data: unknown): string {
  return printable(JSON.stringify(data));
}

const NEEDS_ESCAPE = /[^ !#-[\]-~]/;

export function jsonText(text: string): string {
  return NEEDS_ESCAPE.test(text) ? json(text) : `"${text}"`;
}

/** As `jsonText`, without the quotes. A template that holds those itself has fewer pieces to join. */
export function escaped(text: string): string {
  return NEEDS_ESCAPE.test(text) ? json(text).slice(1, -1) : text;
}

/** For what a large document repeats on many lines. Only the first few things that it meets are kept. */
export function remembering<Key>(write: (key: Key) => string): (key: Key) => string {
  const known = new Map<Key, string>();
  return (key) => {
    let written = known.get(key);
    if (written === undefined) {
      written = write(key);
      if (known.size < MOST_REMEMBERED) known.set(key, written);
    }
    return written;
  };
}

export const commonJsonText = remembering(jsonText);

const rangeStart = remembering((filename: string) =>
  ['{"filename":', jsonText(filename), ',"start":{"line":'].join(""),
);

export function jsonRange({ filename, start, end }: Range): string {
  return `${rangeStart(filename)}${start.line},"column":${start.column}},"end":{"line":${end.line},"column":${end.column}}}`;
}

/** A whole document, with one item of each list on a line: kind to `grep` and `diff`, and cheap to write. */
export function* jsonDocument(members: Readonly<Record<string, Pieces>>, { diagnostics, gaps }: Findings): Pieces {
  yield `{\n  "format_version": ${json(FORMAT_VERSION)}`;
  const findings = {
    diagnostics: jsonList(diagnostics, (diagnostic) => json(diagnosticShape(diagnostic))),
    gaps: jsonList(gaps, (gap) => json(gapShape(gap))),
  };
  for (const [key, pieces] of Object.entries({ ...members, ...findings })) {
    yield `,\n  ${json(key)}: `;
    yield* pieces;
  }
  yield "\n}\n";
}

export function jsonList<Item>(items: Sliced<Item>, write: (item: Item) => string): Pieces {
  return bracketed("[", items, write, "]");
}

export function jsonTable<Item>(items: Readonly<Record<string, Item>>, write: (item: Item) => string): Pieces {
  return bracketed("{", Object.entries(items), ([key, item]) => `${json(key)}: ${write(item)}`, "}");
}

function* bracketed<Item>(open: string, items: Sliced<Item>, write: (item: Item) => string, close: string): Pieces {
  for (let at = 0; at < items.length; at += BATCH) {
    yield `${at === 0 ? open : ","}\n    ${items
      .slice(at, at + BATCH)
      .map((item) => write(item))
      .join(",\n    ")}`;
  }
  yield items.length === 0 ? open + close : `\n  ${close}`;
}

export function diagnosticShape({ severity, code, summary, detail, range }: Diagnostic): object {
  return { severity, code, summary, detail, range };
}

export function gapShape({ kind, subject, detail, range }: Gap): object {
  return { kind, subject, detail, range };
}

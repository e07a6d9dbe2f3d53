import { ValueError } from "../diagnostics/failure";
import { formatOffset, padded, type Timestamp } from "./timestamp";

type Field = (timestamp: Timestamp) => string;

const MONTHS = "January February March April May June July August September October November December".split(" ");
const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
/** An escaped quote, quoted text, or a run of one letter. */
const TOKEN = /''|'[^']*(?:''[^']*)*'?|([A-Za-z])\1*/g;

function numeric(letter: string, read: (clock: Date) => number): [string, Field][] {
  return [
    [letter, ({ clock }) => String(read(clock))],
    [letter.repeat(2), ({ clock }) => padded(read(clock))],
  ];
}

function named(letter: string, read: (clock: Date) => string | undefined): [string, Field][] {
  return [
    [letter.repeat(3), ({ clock }) => read(clock)?.slice(0, 3) ?? ""],
    [letter.repeat(4), ({ clock }) => read(clock) ?? ""],
  ];
}

const FIELDS = new Map<string, Field>([
  ["YY", ({ clock }) => padded(clock.getUTCFullYear() % 100)],
  ["YYYY", ({ clock }) => padded(clock.getUTCFullYear(), 4)],
  ...numeric("M", (clock) => clock.getUTCMonth() + 1),
  ...named("M", (clock) => MONTHS[clock.getUTCMonth()]),
  ...numeric("D", (clock) => clock.getUTCDate()),
  ...named("E", (clock) => WEEKDAYS[clock.getUTCDay()]),
  ...numeric("h", (clock) => clock.getUTCHours()),
  ...numeric("H", (clock) => clock.getUTCHours() % 12 || 12),
  ["AA", ({ clock }) => (clock.getUTCHours() < 12 ? "AM" : "PM")],
  ["aa", ({ clock }) => (clock.getUTCHours() < 12 ? "am" : "pm")],
  ...numeric("m", (clock) => clock.getUTCMinutes()),
  ...numeric("s", (clock) => clock.getUTCSeconds()),
  ["Z", ({ offset }) => (offset === 0 ? "Z" : formatOffset(offset, ":"))],
  ["ZZZ", ({ offset }) => (offset === 0 ? "UTC" : formatOffset(offset, ""))],
  ["ZZZZ", ({ offset }) => formatOffset(offset, "")],
  ["ZZZZZ", ({ offset }) => formatOffset(offset, ":")],
]);

export function formatDate(format: string, timestamp: Timestamp): string {
  return format.replace(TOKEN, (token) => {
    if (token.startsWith("'")) return unquote(token);
    const field = FIELDS.get(token);
    if (field !== undefined) return field(timestamp);
    throw new ValueError(`${token} is not a part of a date; put plain letters in single quotes`, 0);
  });
}

function unquote(token: string): string {
  if (token.length === 1 || !token.endsWith("'")) throw new ValueError("a single quote is never closed", 0);
  return token === "''" ? "'" : token.slice(1, -1).replaceAll("''", "'");
}

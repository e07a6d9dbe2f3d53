import { ValueError } from "../diagnostics/failure";
import { quote } from "../values/quote";

export interface Timestamp {
  /** Its UTC fields are what a clock in the timestamp's own zone shows, to the second. */
  readonly clock: Date;
  readonly nanoseconds: number;
  /** Minutes east of UTC. */
  readonly offset: number;
}

const BILLION = 1_000_000_000n;
const RFC_3339 = /^(\d{4})-(\d\d)-(\d\d)T(\d\d):(\d\d):(\d\d)(?:\.(\d+))?(Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;
/** Also takes an hour of one digit, a decimal comma and an offset up to 24:60. */
export const LOOSE_RFC_3339 =
  /^(\d{4})-(\d\d)-(\d\d)T(\d\d?):(\d\d):(\d\d)(?:[.,](\d+))?(Z|[+-](?:[01]\d|2[0-4]):(?:[0-5]\d|60))$/;

/** The groups of `syntax` run from the year to the second, then the fraction and the zone. */
export function matchTimestamp(text: string, syntax: RegExp): Timestamp | undefined {
  const match = syntax.exec(text);
  if (match === null) return undefined;
  const [, year, month, day, hour = "0", minute = "0", second = "0", fraction = "", zone = "Z"] = match;
  const clock = new Date(0);
  clock.setUTCFullYear(Number(year), Number(month) - 1, Number(day));
  const exists =
    clock.getUTCMonth() === Number(month) - 1 && Number(hour) < 24 && Number(minute) < 60 && Number(second) < 60;
  if (!exists) return undefined;
  clock.setUTCHours(Number(hour), Number(minute), Number(second));
  const offset = (Number(zone.slice(1, 3)) * 60 + Number(zone.slice(4))) * (zone.startsWith("-") ? -1 : 1);
  return { clock, nanoseconds: Number(fraction.slice(0, 9).padEnd(9, "0")), offset };
}

export function parseTimestamp(text: string, argument?: number, syntax = RFC_3339): Timestamp {
  const timestamp = matchTimestamp(text, syntax);
  if (timestamp !== undefined) return timestamp;
  throw new ValueError(`${quote(text)} is not a real time in RFC 3339 form, such as "2024-03-09T04:05:06Z"`, argument);
}

export function epochNanoseconds({ clock, nanoseconds, offset }: Timestamp): bigint {
  return BigInt(clock.getTime() / 1000 - offset * 60) * BILLION + BigInt(nanoseconds);
}

export function addNanoseconds({ clock, nanoseconds, offset }: Timestamp, duration: bigint): Timestamp {
  const sum = BigInt(nanoseconds) + duration;
  const rest = ((sum % BILLION) + BILLION) % BILLION;
  return {
    clock: new Date(clock.getTime() + Number((sum - rest) / BILLION) * 1000),
    nanoseconds: Number(rest),
    offset,
  };
}

export function padded(number: number, width = 2): string {
  return (number < 0 ? "-" : "") + String(Math.abs(number)).padStart(width, "0");
}

export function formatOffset(offset: number, separator: string): string {
  const minutes = Math.abs(offset);
  return `${offset < 0 ? "-" : "+"}${padded(Math.floor(minutes / 60))}${separator}${padded(minutes % 60)}`;
}

/** RFC 3339, without the fraction. */
export function formatTimestamp({ clock, offset }: Timestamp): string {
  const afterYear = clock.toISOString().slice(-"-01-01T00:00:00.000Z".length, -".000Z".length);
  return padded(clock.getUTCFullYear(), 4) + afterYear + (offset === 0 ? "Z" : formatOffset(offset, ":"));
}

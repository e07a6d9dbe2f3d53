import type { Flags } from "./flags";
import { checkChoice, UsageError } from "./usage-error";

/** The value of `--format`. `--json` is short for `--format json`, and the first of `formats` is the default. */
export function chooseFormat<Format extends string>(flags: Flags, formats: readonly Format[]): Format {
  const format = flags.value("format") ?? (flags.has("json") ? "json" : (formats[0] ?? ""));
  checkChoice("--format", format, formats);
  if (flags.has("json") && format !== "json") throw new UsageError(`Give --json or --format ${format}, not both.`);
  return format as Format;
}

import { ExactNumber, type ValueReport } from "@tfwalk/library/index";
import { printable } from "../../io/line";
import { commonJsonText } from "./document";

export function valueShape(report: ValueReport): object {
  const { value, type, unknown, sensitive } = report;
  return {
    value,
    type,
    unknown,
    sensitive,
    sensitive_parts: report.sensitiveParts,
    as_written: report.asWritten,
    as_stored: report.asStored,
    unknown_from: report.unknownFrom,
    unknown_parts: report.unknownParts,
  };
}

/** As `json`, for shapes that hold values: a number keeps all its digits. */
export function exactJson(shape: object): string {
  return printable(write(shape));
}

function write(data: unknown): string {
  if (data instanceof ExactNumber) return data.digits;
  // JSON has no infinity, and null would be a wrong answer.
  if (data === Infinity || data === -Infinity) return data === Infinity ? '"+Inf"' : '"-Inf"';
  if (Array.isArray(data)) return `[${data.map(write).join(",")}]`;
  if (typeof data !== "object" || data === null || isRange(data)) return JSON.stringify(data);
  let members = "";
  for (const key of Object.keys(data)) {
    const member: unknown = Reflect.get(data, key);
    if (member !== undefined) members += `${members === "" ? "" : ","}${commonJsonText(key)}:${write(member)}`;
  }
  return `{${members}}`;
}

function isRange(data: object): boolean {
  return "toJSON" in data && typeof data.toJSON === "function";
}

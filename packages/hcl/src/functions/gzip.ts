import { constants } from "node:buffer";
import { ValueError } from "../diagnostics/failure";
import { lazy } from "../lazy";
import { stringType } from "../values/type";
import { base64Bytes, looseText } from "./bytes";
import { defineFunction, lateMarkedText, parameter, type HclFunction } from "./define";

const zlib = lazy(() => require("node:zlib") as typeof import("node:zlib"));

const HEADER = Buffer.from("1f8b08000000000000ff", "hex");
const LAST_BLOCK = Buffer.from("010000ffff", "hex");
/** Short ASCII with no repeats leaves a compressor no choices, so zlib and OpenTofu agree on it. */
const ONE_WAY_TO_COMPRESS = /^(?!.*(?=(...)).+\1)[ -~]*$/;
const LONGEST_CERTAIN = 16;

const base64gzip = defineFunction({
  description: "Compresses a string with gzip, and writes that as Base64.",
  parameters: [parameter("text", stringType)],
  returns: stringType,
  run(text, context) {
    if (text.length > LONGEST_CERTAIN || !ONE_WAY_TO_COMPRESS.test(text)) {
      const detail = "The result unpacks to the same text as OpenTofu's, but its bytes, length and hash may differ.";
      context.reportGap({ kind: "inexact-function", subject: "base64gzip()", detail });
    }
    const { crc32, deflateRawSync } = zlib();
    const bytes = Buffer.from(text);
    const trailer = Buffer.alloc(8);
    trailer.writeUInt32LE(crc32(bytes), 0);
    trailer.writeUInt32LE(bytes.length, 4);
    const blocks = deflateRawSync(bytes, { finishFlush: zlib().constants.Z_SYNC_FLUSH });
    return Buffer.concat([HEADER, blocks, LAST_BLOCK, trailer]).toString("base64");
  },
});

const base64gunzip = defineFunction({
  description: "Reads Base64 that holds text compressed with gzip.",
  parameters: [lateMarkedText("text")],
  returns: stringType,
  run(text, context) {
    const bytes = base64Bytes(text);
    try {
      const maxOutputLength = Math.min(context.environment.limits.valueSize, constants.MAX_STRING_LENGTH);
      return looseText(zlib().gunzipSync(bytes, { maxOutputLength }), "base64gunzip", context);
    } catch (failure) {
      const { code, message } = failure as NodeJS.ErrnoException;
      if (code === "ERR_BUFFER_TOO_LARGE") context.reserve(Infinity);
      throw new ValueError(`the Base64 does not hold gzip data (${message})`);
    }
  },
});

export const gzipFunctions: Readonly<Record<string, HclFunction>> = { base64gunzip, base64gzip };

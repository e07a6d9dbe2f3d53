import { ValueError } from "../diagnostics/failure";
import { lazy } from "../lazy";
import { stringType } from "../values/type";
import { base64Bytes } from "./bytes";
import { defineFunction, parameter, type HclFunction } from "./define";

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
  run(text, { environment, range }) {
    if (text.length > LONGEST_CERTAIN || !ONE_WAY_TO_COMPRESS.test(text)) {
      const detail = "The result unpacks to the same text as OpenTofu's, but its bytes, length and hash may differ.";
      environment.reportGap({ kind: "inexact-function", subject: "base64gzip()", detail, range });
    }
    const { constants, crc32, deflateRawSync } = zlib();
    const bytes = Buffer.from(text);
    const trailer = Buffer.alloc(8);
    trailer.writeUInt32LE(crc32(bytes), 0);
    trailer.writeUInt32LE(bytes.length, 4);
    const blocks = deflateRawSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH });
    return Buffer.concat([HEADER, blocks, LAST_BLOCK, trailer]).toString("base64");
  },
});

const base64gunzip = defineFunction({
  description: "Reads Base64 that holds text compressed with gzip.",
  parameters: [parameter("text", stringType)],
  returns: stringType,
  run(text, context) {
    const bytes = base64Bytes(text);
    try {
      return zlib().gunzipSync(bytes, { maxOutputLength: context.environment.limits.valueSize }).toString();
    } catch (failure) {
      const { code, message } = failure as NodeJS.ErrnoException;
      if (code === "ERR_BUFFER_TOO_LARGE") context.reserve(Infinity);
      throw new ValueError(`the Base64 does not hold gzip data (${message})`);
    }
  },
});

export const gzipFunctions: Readonly<Record<string, HclFunction>> = { base64gunzip, base64gzip };

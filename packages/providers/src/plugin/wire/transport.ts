import { unescape } from "node:querystring";
import type { Readable } from "node:stream";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";

/** A public constant, by which a plugin knows that it was not started by hand. */
export const MAGIC_COOKIE = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

export const GRPC_HEADERS = { "content-type": "application/grpc" } as const;
export const GRPC_STATUS = { ok: "0", unimplemented: "12", internal: "13" } as const;

/** A plugin's refusal of one request, after which it still serves others. */
export class StatusError extends Error {
  readonly status: string;

  /** `message` is the header as it arrives, with percent escapes. */
  constructor(status: string, message: string) {
    super(unescape(message) || `gRPC status ${status}`);
    this.status = status;
  }
}

const MAX_MESSAGE_MIB = 256;
const PREFIX_LENGTH = 5;

/** Node's default of 10 MB would reset the stream of a large value. */
export const SESSION_OPTIONS = { maxSessionMemory: 4 * MAX_MESSAGE_MIB } as const;

export function frame(message: Uint8Array): Buffer {
  const prefix = Buffer.alloc(PREFIX_LENGTH);
  prefix.writeUInt32BE(message.length, 1);
  return Buffer.concat([prefix, message]);
}

/** The one uncompressed message in a body. */
export function unframe(body: Buffer): Uint8Array {
  const isWhole = body.length >= PREFIX_LENGTH && body[0] === 0 && body.readUInt32BE(1) === body.length - PREFIX_LENGTH;
  if (!isWhole) throw new ValueError("a message is cut short or malformed");
  return body.subarray(PREFIX_LENGTH);
}

export async function readBody(stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  // A server's stream stays open, for the answer.
  for await (const chunk of stream.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    length += chunk.length;
    if (length > MAX_MESSAGE_MIB * 2 ** 20) throw new ValueError(`a message is larger than ${MAX_MESSAGE_MIB} MiB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

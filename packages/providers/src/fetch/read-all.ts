import { limitExceeded } from "@tfwalk/hcl/limits";

export interface SizeLimit {
  readonly name: "fileSize" | "moduleSize";
  readonly bytes: number;
}

/** Reads a stream to its end, or refuses as soon as it passes the limit. `what` starts that sentence. */
export async function readAll(stream: AsyncIterable<Uint8Array>, limit: SizeLimit, what: string): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > limit.bytes) throw limitExceeded(limit.name, limit.bytes, what);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

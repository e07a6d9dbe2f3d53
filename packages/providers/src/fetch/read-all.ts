import { limitExceeded } from "@tfwalk/hcl/limits";

/** Reads a stream to its end, or refuses as soon as it passes the limit on a file. `what` starts that sentence. */
export async function readAll(stream: AsyncIterable<Uint8Array>, maxSize: number, what: string): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > maxSize) throw limitExceeded("fileSize", maxSize, what);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

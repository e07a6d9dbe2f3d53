import { addAbortSignal } from "node:stream";
import type { InputStream } from "./host";

/** Each line as it arrives. readline would also break at a lone CR, and in some versions at U+2028. */
export async function* linesOf(input: InputStream): AsyncIterable<string> {
  let unfinished = "";
  for await (const chunk of input.setEncoding("utf8") as AsyncIterable<string>) {
    const [first = "", ...others] = chunk.split("\n");
    unfinished += first;
    for (const next of others) {
      yield unfinished.replace(/\r$/, "");
      unfinished = next;
    }
  }
  if (unfinished !== "") yield unfinished;
}

/** Stops soon after `most` bytes, so that an endless input can be refused. Undefined once `signal` is aborted. */
export async function bytesOf(input: InputStream, most: number, signal?: AbortSignal): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of (signal ? addAbortSignal(signal, input) : input) as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      if ((size += chunk.length) > most) break;
    }
  } catch (failure) {
    if (signal?.aborted !== true) throw failure;
    return undefined;
  }
  return Buffer.concat(chunks);
}

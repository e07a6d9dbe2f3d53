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

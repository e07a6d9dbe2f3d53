import { unescape } from "node:querystring";
import type { LibraryFile } from "./library-file";
import { readAll } from "./read-all";
import { requireIntegrity, type HttpSource } from "./source";

const MAX_REDIRECTS = 5;

export async function download(source: HttpSource, maxSize: number, signal: AbortSignal): Promise<LibraryFile[]> {
  const { body } = await request(source, signal);
  const bytes = body === null ? new Uint8Array() : await readAll(body, maxSize, `The library ${source.label}`);
  return [{ name: source.label, bytes }];
}

/** Follows redirects itself, to check each address and to keep credentials to the origin that they are for. */
async function request(source: HttpSource, signal: AbortSignal): Promise<Response> {
  let url = new URL(source.url);
  const { origin, username, password } = url;
  const credentials = Buffer.from(unescape(`${username}:${password}`)).toString("base64");
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    requireIntegrity(url, source.checksum);
    url.username = url.password = "";
    const authorised = url.origin === origin && username + password !== "";
    const headers: Record<string, string> = authorised ? { authorization: `Basic ${credentials}` } : {};
    const response = await fetch(url, { headers, redirect: "manual", signal });
    if (response.status === 200) return response;
    await response.body?.cancel();
    const location = response.headers.get("location");
    if (response.status >= 400 || location === null) throw new Error(`the server answered ${response.status}`);
    url = new URL(location, url);
  }
  throw new Error(`the server redirected more than ${MAX_REDIRECTS} times`);
}

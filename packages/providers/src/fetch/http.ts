import { unescape } from "node:querystring";
import type { LibraryFile } from "./library-file";
import { readAll, type SizeLimit } from "./read-all";
import { requireIntegrity, type HttpSource } from "./source";

const MAX_REDIRECTS = 5;

export class StatusError extends Error {
  readonly status: number;

  constructor(status: number) {
    super(`the server answered ${status}`);
    this.status = status;
  }
}

export async function download(source: HttpSource, maxSize: number, signal: AbortSignal): Promise<LibraryFile[]> {
  const limit = { name: "fileSize", bytes: maxSize } as const;
  const bytes = await bodyOf(await request(source, signal), limit, `The library ${source.label}`);
  return [{ name: source.label, bytes }];
}

export async function bodyOf({ body }: Response, limit: SizeLimit, what: string): Promise<Buffer> {
  return body === null ? Buffer.alloc(0) : readAll(body, limit, what);
}

/**
 * Follows redirects itself, to check each address and to keep credentials to the origin that they are for. `tokenFor`
 * is asked again at each step.
 */
export async function request(
  source: Pick<HttpSource, "url" | "checksum">,
  signal: AbortSignal,
  tokenFor?: (url: URL) => string | undefined,
): Promise<Response> {
  let url = new URL(source.url);
  const { origin, username, password } = url;
  const credentials = Buffer.from(unescape(`${username}:${password}`)).toString("base64");
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    requireIntegrity(url, source.checksum);
    url.username = url.password = "";
    const headers: Record<string, string> = {};
    const token = tokenFor?.(url);
    if (token !== undefined) headers.authorization = `Bearer ${token}`;
    else if (url.origin === origin && username + password !== "") headers.authorization = `Basic ${credentials}`;
    const response = await fetch(url, { headers, redirect: "manual", signal });
    if (response.status === 200 || response.status === 204) return response;
    await response.body?.cancel();
    const location = response.headers.get("location");
    if (response.status >= 400 || location === null) throw new StatusError(response.status);
    url = new URL(location, url);
  }
  throw new Error(`the server redirected more than ${MAX_REDIRECTS} times`);
}

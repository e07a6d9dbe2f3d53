import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createSecureServer, createServer } from "node:http2";
import type { Http2SecureServer, Http2Server, IncomingHttpHeaders, ServerHttp2Stream } from "node:http2";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { diskFiles } from "@tfwalk/core/files/disk";
import type { Limits } from "@tfwalk/core/limits";
import { messageOf } from "../../defined/message";
import { methods, type Protocol } from "../wire/messages";
import { frame, GRPC_HEADERS, GRPC_STATUS, MAGIC_COOKIE, readBody, SESSION_OPTIONS, unframe } from "../wire/transport";
import { createCertificate } from "./certificate";
import { ProviderService, type Handler, type StartProvider } from "./service";

const PARENT_CHECK_MS = 500;

export function isStartedAsPlugin(): boolean {
  return process.env.TF_PLUGIN_MAGIC_COOKIE === MAGIC_COOKIE;
}

/** Makes this process a plugin, until its parent shuts it down or is gone. The caller must then exit. */
export async function servePlugin(start: StartProvider, limits: Limits): Promise<void> {
  const { env } = process;
  const protocol = env.PLUGIN_PROTOCOL_VERSIONS === "5" ? 5 : 6;
  const ending = new AbortController();
  const ended = once(ending.signal, "abort");
  const end = (): void => {
    ending.abort();
  };
  const context = { directory: process.cwd(), files: diskFiles, env, limits, signal: ending.signal };
  const handlers = new ProviderService(start, context).handlers(protocol);
  handlers.set(methods.shutdown.paths[protocol], () => {
    setImmediate(end);
    return Promise.resolve(new Uint8Array());
  });

  const stopWatching = watchParent(end);
  try {
    await listenUntil(ended, handlers, protocol);
  } finally {
    stopWatching();
  }
}

/** Calls `end` once the parent is gone, or sends a signal to stop. Gives the function that ends the watch. */
function watchParent(end: () => void): () => void {
  const parent = process.ppid;
  const parentCheck = setInterval(() => {
    if (process.ppid !== parent) end();
  }, PARENT_CHECK_MS);
  // Ctrl-C reaches the plugin too, but OpenTofu needs it until it has wound down.
  process.on("SIGINT", ignore).on("SIGTERM", end).on("SIGHUP", end);
  return () => {
    clearInterval(parentCheck);
    process.off("SIGINT", ignore).off("SIGTERM", end).off("SIGHUP", end);
  };
}

async function listenUntil(
  ended: Promise<unknown>,
  handlers: ReadonlyMap<string, Handler>,
  protocol: Protocol,
): Promise<void> {
  const { env } = process;
  const { server, certificate } = createListener(env.PLUGIN_CLIENT_CERT ?? "");
  server.on("stream", (stream: ServerHttp2Stream, headers: IncomingHttpHeaders) => {
    // A stream fails when its caller goes away, and then nobody is left to tell.
    void answer(stream.on("error", ignore), handlers.get(headers[":path"] ?? "")).catch(ignore);
  });
  const folder = mkdtempSync(join(env.PLUGIN_UNIX_SOCKET_DIR ?? tmpdir(), "plugin-"));
  // At exit, since a user's provider can end the process at any time.
  process.once("exit", () => {
    rmSync(folder, { recursive: true, force: true });
  });
  const path = join(folder, "socket");
  await once(server.listen(path), "listening");
  process.stdout.write(`1|${protocol}|unix|${path}|grpc|${certificate}\n`);
  await ended;
  server.close();
}

/** A client that sends its certificate wants mutual TLS, and gets ours in the handshake line. */
function createListener(ca: string): { server: Http2Server | Http2SecureServer; certificate: string } {
  if (ca === "") return { server: createServer(SESSION_OPTIONS), certificate: "" };
  const { key, certificate } = createCertificate();
  return {
    server: createSecureServer({ ...SESSION_OPTIONS, key, cert: certificate.toString(), ca, requestCert: true }),
    certificate: certificate.raw.toString("base64").replaceAll("=", ""),
  };
}

async function answer(stream: ServerHttp2Stream, handler: Handler | undefined): Promise<void> {
  const headers = { ":status": 200, ...GRPC_HEADERS };
  if (handler === undefined) {
    stream.respond({ ...headers, "grpc-status": GRPC_STATUS.unimplemented }, { endStream: true });
    return;
  }
  try {
    const response = await handler(unframe(await readBody(stream)));
    stream.respond(headers, { waitForTrailers: true });
    stream.once("wantTrailers", () => {
      stream.sendTrailers({ "grpc-status": GRPC_STATUS.ok });
    });
    stream.end(frame(response));
  } catch (error) {
    const failure = { "grpc-status": GRPC_STATUS.internal, "grpc-message": encodeURIComponent(messageOf(error)) };
    stream.respond({ ...headers, ...failure }, { endStream: true });
  }
}

function ignore(): void {
  // Listening is all that is needed.
}

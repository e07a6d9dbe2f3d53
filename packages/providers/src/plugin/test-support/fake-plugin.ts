import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:http2";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { formatProviderSource, parseProviderSource } from "@tfwalk/core/addresses/provider";
import { defaultLimits } from "@tfwalk/core/limits";
import { emptyValue, impliedType } from "@tfwalk/core/schemas/implied-type";
import { NO_BLOCKS } from "@tfwalk/core/schemas/schema";
import { valueToData } from "@tfwalk/hcl/values/data";
import { stringType } from "@tfwalk/hcl/values/type";
import { objectValue, stringValue } from "@tfwalk/hcl/values/value";
import { PLATFORM } from "../layout";
import { decodeValue } from "../wire/decode-value";
import { methods, schema as schemaMessage } from "../wire/messages";
import { schemaToWire } from "../wire/schema";
import { frame, GRPC_HEADERS, readBody, unframe } from "../wire/transport";

const cleanups = [];
afterEach(() => cleanups.splice(0).forEach((cleanup) => cleanup()));

export function scratchFolder(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "tfwalk-test-"));
  cleanups.push(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries<string>(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: 0o755 });
  }
  return folder;
}

/** A block whose attributes are strings, with these flags. */
export const strings = (attributes) => ({
  attributes: new Map(
    Object.entries<object>(attributes).map(([name, flags]) => [name, { type: stringType, ...flags }]),
  ),
  blocks: NO_BLOCKS,
});

export const objectOf = (block, data) =>
  objectValue(
    new Map([
      ...emptyValue(block).entries,
      ...Object.entries<string>(data).map(([name, text]) => [name, stringValue(text)]),
    ]),
  );

export const dataIn = (wire, block) => valueToData(decodeValue(wire, impliedType(block), undefined, defaultLimits));

/** What `getProviderSchema` answers. */
export function schemaAnswer({ provider = strings({}), managed = {}, data = {}, ephemeral = {}, version = 0 }) {
  const entries = (blocks) =>
    Object.entries(blocks).map(([key, block]) => ({
      key,
      value: schemaMessage.encode({ version, block: schemaToWire(block) }),
    }));
  return {
    provider: { block: schemaToWire(provider) },
    managed: entries(managed),
    data: entries(data),
    ephemeral: entries(ephemeral),
  };
}

/**
 * A plugin that records every request. Its executable only points at a server in the test's own process, where
 * `handlers` answer by the names in `methods`. A handler that throws answers with a gRPC error.
 */
export async function fakePlugin(address, handlers, { protocol = 6, version = "1.0.0" } = {}) {
  const source = parseProviderSource(address);
  const notes = scratchFolder({ pids: "" });
  const socket = join(notes, "socket");
  const script = `#!/bin/sh\necho $$ >> ${notes}/pids\nenv > ${notes}/env\necho '1|${protocol}|unix|${socket}|grpc|'\nexec sleep 600\n`;
  const executable = `${formatProviderSource(source)}/${version}/${PLATFORM}/terraform-provider-${source.type}`;
  const mirror = scratchFolder({ [executable]: script });
  const sessions = new Set();
  const pids = () => readFileSync(join(notes, "pids"), "utf8").split("\n").filter(Boolean).map(Number);
  const env = () =>
    Object.fromEntries(
      readFileSync(join(notes, "env"), "utf8")
        .split("\n")
        .map((line) => line.split(/=(.*)/, 2)),
    );
  const never = new Promise(() => undefined);
  const plugin = {
    source,
    mirror,
    executable: join(mirror, executable),
    pids,
    env,
    /** The names of the methods that were called, as on the wire. */
    calls: [],
    hang: () => never,
    crash() {
      process.kill(pids().at(-1), "SIGKILL");
      // Node reads freed memory where a session is destroyed while it delivers a frame.
      const crashed = [...sessions];
      setImmediate(() => crashed.forEach((session) => session.destroy()));
      return never;
    },
    /** Asks its proxy for a tunnel, as Go's client does, and gives the reason of the answer. */
    async reachOut() {
      const { hostname, port } = new URL(env().HTTPS_PROXY);
      const [response] = await once(
        request({ hostname, port, method: "CONNECT", path: "cloud.invalid:443" }).end(),
        "connect",
      );
      return response.statusMessage;
    },
  };

  const server = createServer().on("session", (session) => sessions.add(session.on("error", () => undefined)));
  server.on("stream", async (stream, { ":path": path }) => {
    stream.on("error", () => undefined);
    plugin.calls.push(path.split("/").at(-1));
    const name = Object.keys(handlers).find((key) => methods[key].paths[protocol] === path);
    const headers = { ":status": 200, ...GRPC_HEADERS };
    const refuse = (status, message) =>
      stream.destroyed ||
      stream.respond(
        { ...headers, "grpc-status": status, "grpc-message": encodeURIComponent(message) },
        { endStream: true },
      );
    if (path === methods.shutdown.paths[protocol]) return plugin.crash();
    if (name === undefined) return refuse("12", "unknown method");
    try {
      const answer = await handlers[name](methods[name].request.decode(unframe(await readBody(stream))), plugin);
      stream.respond(headers, { waitForTrailers: true });
      stream
        .once("wantTrailers", () => stream.sendTrailers({ "grpc-status": "0" }))
        .end(frame(methods[name].response.encode(answer)));
    } catch (error) {
      refuse("2", error.message);
    }
  });
  await once(server.listen(socket), "listening");
  cleanups.push(
    () => server.close(),
    () => sessions.forEach((session) => session.destroy()),
  );
  return plugin;
}

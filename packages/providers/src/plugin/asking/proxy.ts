import { EventEmitter, once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";

/** The reason that the proxy gives, which a provider's error then repeats. */
export const REFUSED = "tfwalk keeps this plugin offline";

/** A proxy on loopback that passes nothing on. It emits `attempt` whenever a plugin tries to reach the network. */
export class RefusingProxy extends EventEmitter<{ attempt: [] }> {
  readonly #server: Server;

  private constructor() {
    super();
    this.setMaxListeners(0);
    this.#server = createServer((request, response) => {
      this.#answer(request, response);
    });
    this.#server.on("connect", (_, socket: Duplex) => {
      this.emit("attempt");
      // A status, unlike a closed port, is not worth a retry to any client.
      socket.on("error", () => undefined).end(`HTTP/1.1 403 ${REFUSED}\r\n\r\n`, () => socket.destroy());
    });
  }

  static async start(): Promise<RefusingProxy> {
    const proxy = new RefusingProxy();
    await once(proxy.#server.listen(0, "127.0.0.1"), "listening");
    return proxy;
  }

  get url(): string {
    return `http://${this.#host}`;
  }

  /** The variables that send a plugin's requests here. */
  get env(): NodeJS.ProcessEnv {
    const names = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"].flatMap((name) => [name, name.toLowerCase()]);
    // Google's client asks its metadata server without a proxy.
    return { ...Object.fromEntries(names.map((name) => [name, this.url])), GCE_METADATA_HOST: this.#host };
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  get #host(): string {
    return `127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  #answer({ url = "" }: IncomingMessage, response: ServerResponse): void {
    if (url.startsWith("/token?")) {
      response.writeHead(200, { "content-type": "application/json" }).end(madeUpToken());
      return;
    }
    this.emit("attempt");
    response.writeHead(403, REFUSED, { connection: "close" }).end();
  }
}

/** azurerm reads who it is from a token before it plans. This one is unsigned, and opens nothing. */
function madeUpToken(): string {
  const id = "00000000-0000-0000-0000-000000000000";
  const parts = [{ alg: "none" }, { oid: id, tid: id, appid: id }].map((part) =>
    Buffer.from(JSON.stringify(part)).toString("base64url"),
  );
  return JSON.stringify({ access_token: `${parts.join(".")}.`, token_type: "Bearer", expires_in: "86400" });
}

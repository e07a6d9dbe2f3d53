import { connect, type ClientHttp2Session, type IncomingHttpHeaders } from "node:http2";
import { createConnection } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import type { ProviderContext } from "@tfwalk/core/providers/provider";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { withDeadline } from "../../deadline";
import { methods, type Method, type Protocol } from "../wire/messages";
import type { Draft } from "../wire/protobuf";
import { frame, GRPC_HEADERS, GRPC_STATUS, readBody, SESSION_OPTIONS, StatusError, unframe } from "../wire/transport";
import { parseHandshake } from "./handshake";
import type { PluginProcess } from "./process";

/** How long a plugin gets to exit by itself, once it is asked to or its connection breaks. */
const EXIT_WAIT_MS = 1000;
const QUOTED_LINES = 10;

/** With HTTP/2's default of 64 kB, a schema of megabytes arrives in many round trips. */
const WINDOW_SIZE = 16 * 2 ** 20;

export type PluginContext = Pick<ProviderContext, "directory" | "files" | "env" | "limits" | "signal">;

export interface RequestOptions {
  /** Withdraws the request, which then fails with a StatusError. */
  readonly cancel?: AbortSignal | undefined;
  /** Called if this very request runs out of time. Others under way fail with it. */
  readonly onTimeout?: (() => void) | undefined;
}

const CANCELLED = "1";

/** The requests to one plugin. A crash, a timeout or a broken protocol ends it, and answers every request after that. */
export class PluginConnection {
  readonly name: string;
  readonly #process: PluginProcess;
  readonly #context: PluginContext;
  readonly #opening: Promise<{ session: ClientHttp2Session; protocol: Protocol }>;
  #session: ClientHttp2Session | undefined;
  #failure: Promise<Refusal> | undefined;
  #hasAnswered = false;

  constructor(name: string, process: PluginProcess, context: PluginContext) {
    this.name = name;
    this.#process = process;
    this.#context = context;
    const endedEarly = process.ended.then((how) => Promise.reject(new Error(how)));
    this.#opening = Promise.race([process.firstLine, endedEarly]).then((line) => {
      const { protocol, address } = parseHandshake(line);
      const session = connect("http://localhost", {
        ...SESSION_OPTIONS,
        settings: { initialWindowSize: WINDOW_SIZE },
        createConnection: () => createConnection(address),
      });
      session.once("connect", () => {
        if (!session.destroyed) session.setLocalWindowSize(WINDOW_SIZE);
      });
      // Each request hears of it through its own stream.
      this.#session = session.on("error", () => undefined);
      return { session, protocol };
    });
    // A plugin may end before it is asked anything.
    this.#opening.catch(() => undefined);
  }

  /** Gives what `read` makes of the response. Rejects only with a StatusError or a Refusal. */
  async request<Request, Response, Result>(
    method: Method<Request, Response>,
    request: Draft<Request>,
    read: (response: Response) => Result,
    { cancel, onTimeout }: RequestOptions = {},
  ): Promise<Result> {
    if (this.#failure !== undefined) throw await this.#failure;
    const sent = this.#send(method, request, cancel);
    const response = await withDeadline(sent, `The plugin ${this.name}`, this.#context).catch(
      async (error: unknown) => {
        if (error instanceof StatusError) throw error;
        if (error instanceof Refusal && this.#failure === undefined) onTimeout?.();
        throw await (this.#failure ??= this.#fail(error));
      },
    );
    try {
      return read(response);
    } catch (error) {
      throw error instanceof ValueError ? this.#refusal(`broke the protocol: ${error.message}.`) : error;
    }
  }

  /** A plugin that was configured may have something to put away, so it is asked first. */
  async close(ask: boolean): Promise<void> {
    if (ask && this.#failure === undefined && !this.#context.signal.aborted) {
      this.#send(methods.shutdown, {}).catch(() => undefined);
      await this.#awaitExit();
    }
    // This may run while Node delivers a frame, and destroying the session then corrupts its heap.
    await new Promise((resolve) => setImmediate(resolve));
    this.#session?.destroy();
    await this.#process.stop();
  }

  async #send<Request, Response>(
    method: Method<Request, Response>,
    request: Draft<Request>,
    cancel?: AbortSignal,
  ): Promise<Response> {
    const { session, protocol } = await this.#opening;
    const headers = { ":method": "POST", ":path": method.paths[protocol], ...GRPC_HEADERS, te: "trailers" };
    const stream = session.request(headers, cancel && { signal: cancel });
    let received: IncomingHttpHeaders = {};
    const note = (more: IncomingHttpHeaders): void => {
      received = more;
    };
    stream
      .on("response", note)
      .on("trailers", note)
      .end(frame(method.request.encode(request)));
    const body = await readBody(stream).catch((error: unknown) => {
      throw cancel?.aborted === true ? new StatusError(CANCELLED, "") : error;
    });
    const { "grpc-status": status, "grpc-message": message = "" } = received;
    if (status === undefined) throw new Error("the connection closed");
    this.#hasAnswered = true;
    if (status !== GRPC_STATUS.ok) throw new StatusError(String(status), String(message));
    return method.response.decode(unframe(body));
  }

  async #fail(error: unknown): Promise<Refusal> {
    const refusal = error instanceof Refusal ? error : this.#refusal(await this.#explain(error));
    await this.close(false);
    return refusal;
  }

  async #explain(error: unknown): Promise<string> {
    if (error instanceof ValueError) return `broke the protocol: ${error.message}.`;
    const how = (await this.#awaitExit()) ?? "dropped its connection";
    // Once it has been sent values, what it prints may repeat a secret.
    const printed = this.#hasAnswered ? "" : this.#process.stderr.trim().split("\n").slice(-QUOTED_LINES).join("\n");
    return `${how} before it answered.${printed && ` It printed:\n${printed}`}`;
  }

  #awaitExit(): Promise<string | undefined> {
    return Promise.race([this.#process.ended, delay(EXIT_WAIT_MS, undefined, { ref: false })]);
  }

  #refusal(what: string): Refusal {
    return new Refusal("Provider plugin failed", `The plugin ${this.name} ${what}`);
  }
}

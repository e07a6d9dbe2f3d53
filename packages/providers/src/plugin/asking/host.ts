import type { ProviderProblem } from "@tfwalk/core/providers/problem";
import type { Undecided } from "@tfwalk/core/providers/resources";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { configurePlugin } from "../client/configure";
import { PluginConnection, type PluginContext, type RequestOptions } from "../client/connection";
import { PluginProcess, type ProcessOptions } from "../client/process";
import { hasError } from "../wire/problems";
import { StatusError } from "../wire/transport";
import type { PluginSchema } from "./plugin-schema";
import type { RefusingProxy } from "./proxy";
import { readSchema } from "./read-schema";
import { Turns } from "./turns";

/** A provider configuration, as it goes on the wire. Two with the same key are the same. */
export interface Setting {
  readonly key: string;
  readonly config: { readonly msgpack: Uint8Array };
}

export type Work<Result> = (connection: PluginConnection, options: RequestOptions) => Promise<Result>;
export type Outcome<Result> = { readonly kind: "done"; readonly result: Result } | Undecided;

export interface HostOptions extends ProcessOptions {
  readonly name: string;
  readonly executable: string;
  /** Undefined where the user has let the plugin use the network. */
  readonly proxy: RefusingProxy | undefined;
}

interface Running {
  readonly connection: PluginConnection;
  readonly schema: Promise<PluginSchema>;
  configured?: { readonly key: string; readonly problems: Promise<readonly ProviderProblem[]> };
}

/** How long a request may go on after the plugin was refused the network. */
const RETRY_WAIT_MS = 1000;
/** A plugin that fails is started again until its failures have cost this much. A hang takes long to notice. */
const FAILURES = { allowed: 8, crash: 1, timeout: 4 } as const;

export const NETWORK: Undecided = { kind: "undecided", cause: "network", reason: "asked for the network" };
const CRASH: Undecided = { kind: "undecided", cause: "crash", reason: "crashed" };
const REJECTED: Undecided = { kind: "undecided", cause: "unconfigured", reason: "rejected its configuration" };

/**
 * One plugin that plans, in one process for all its configurations. The requests of one configuration are in flight
 * together. Where they meet a crash or a call to the network, each is sent again alone, to find the one at fault.
 */
export class PluginHost {
  readonly #options: HostOptions;
  readonly #context: PluginContext;
  readonly #turns = new Turns();
  #running: Running | undefined;
  #failureCost = 0;
  #isClosed = false;

  constructor(options: HostOptions, context: PluginContext) {
    this.#options = options;
    this.#context = context;
  }

  /** Starts the plugin. Rejects with a Refusal if that fails. */
  schema(): Promise<PluginSchema> {
    return this.#start().schema;
  }

  /** Gives what the plugin says of a configuration. */
  configure(setting: Setting): Promise<Outcome<readonly ProviderProblem[]>> {
    // Alone, so that no other request is taken for its use of the network.
    return this.#turns.take(Symbol(), async () => {
      const watch = this.#watchNetwork();
      try {
        const outcome = await this.#guard((running) => this.#configured(running, setting));
        // A provider may look itself up as it starts, and do without the answer.
        return outcome.kind === "done" && hasError(outcome.result) && watch.wasAsked() ? NETWORK : outcome;
      } finally {
        watch.stop();
      }
    });
  }

  /** Runs `work` with the plugin configured by `setting`. Rejects only with a StatusError. */
  async run<Result>(setting: Setting | undefined, work: Work<Result>): Promise<Outcome<Result>> {
    const outcome = await this.#turns.take(setting?.key ?? "", () => this.#attempt(setting, work));
    const mayBeInnocent = outcome === NETWORK || outcome === CRASH;
    return mayBeInnocent ? this.#turns.take(Symbol(), () => this.#attempt(setting, work)) : outcome;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#running?.connection.close(this.#options.configure);
  }

  async #attempt<Result>(setting: Setting | undefined, work: Work<Result>): Promise<Outcome<Result>> {
    const outcome = await this.#guard(async (running, onTimeout): Promise<Outcome<Result>> => {
      if (setting !== undefined && hasError(await this.#configured(running, setting))) return REJECTED;
      const watch = this.#watchNetwork();
      try {
        const result = await work(running.connection, { cancel: watch.cancel, onTimeout });
        // A provider may swallow the refusal, and give an answer that it would not give online.
        return watch.wasAsked() ? NETWORK : { kind: "done", result };
      } catch (error) {
        if (error instanceof StatusError && watch.wasAsked()) return NETWORK;
        throw error;
      } finally {
        watch.stop();
      }
    });
    return outcome.kind === "done" ? outcome.result : outcome;
  }

  /** Turns the end of the process into an undecided outcome, and has the next request start another. */
  async #guard<Result>(use: (running: Running, onTimeout: () => void) => Promise<Result>): Promise<Outcome<Result>> {
    if (this.#isClosed || this.#context.signal.aborted) return { ...CRASH, reason: "was stopped" };
    if (this.#failureCost >= FAILURES.allowed) return { ...CRASH, reason: "failed too often to be started again" };
    const running = this.#start();
    const attempt = { timedOut: false };
    try {
      await running.schema;
      return { kind: "done", result: await use(running, () => (attempt.timedOut = true)) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (this.#running === running) {
        this.#running = undefined;
        this.#failureCost += error.code === "limit-exceeded" ? FAILURES.timeout : FAILURES.crash;
        await running.connection.close(false);
      }
      if (!attempt.timedOut) return CRASH;
      return {
        kind: "undecided",
        cause: "timeout",
        reason: `gave no answer within the plugin-time limit of ${this.#context.limits.pluginTime} ms`,
      };
    }
  }

  #start(): Running {
    if (this.#running !== undefined) return this.#running;
    const { name, executable, configure, env, proxy } = this.#options;
    const process = new PluginProcess(executable, this.#context, { configure, env: { ...env, ...proxy?.env } });
    const connection = new PluginConnection(name, process, this.#context);
    return (this.#running = { connection, schema: readSchema(connection, executable, this.#context.env) });
  }

  #configured(running: Running, { key, config }: Setting): Promise<readonly ProviderProblem[]> {
    if (running.configured?.key !== key)
      running.configured = { key, problems: configurePlugin(running.connection, config) };
    return running.configured.problems;
  }

  #watchNetwork(): { wasAsked(): boolean; readonly cancel: AbortSignal; stop(): void } {
    const { proxy } = this.#options;
    const withdrawal = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const onAttempt = (): void => {
      timer ??= setTimeout(() => withdrawal.abort(), RETRY_WAIT_MS);
    };
    proxy?.on("attempt", onAttempt);
    return {
      wasAsked: () => timer !== undefined,
      cancel: withdrawal.signal,
      stop: () => {
        clearTimeout(timer);
        proxy?.off("attempt", onAttempt);
      },
    };
  }
}

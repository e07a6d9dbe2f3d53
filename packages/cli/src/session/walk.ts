import type { Config, PlanOptions } from "@tfwalk/library/index";
import type { Invocation } from "../command";
import { buildOptions, loadConfig } from "./load";
import { Progress } from "./progress";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

/**
 * Loads the configuration and lets `walk` evaluate it, with questions, progress and Ctrl-C seen to.
 * A signal only aborts the walk, so that it can close its providers. A second one ends the process.
 */
export async function runWalk<Result>(
  invocation: Invocation,
  walk: (config: Config, options: PlanOptions) => Promise<Result>,
): Promise<Result> {
  const { host, stderr, timings } = invocation;
  const options = await planOptions(invocation);
  const config = await loadConfig(invocation);

  const controller = new AbortController();
  const abort = (): void => {
    controller.abort();
  };
  const progress = stderr.isTerminal ? new Progress(host.stderr) : undefined;
  const hooks: PlanOptions["hooks"] = {
    ...progress?.nodeHooks(),
    beforeWalk({ steps }) {
      timings.lap("graph");
      progress?.start(steps);
    },
  };
  const askVariable: PlanOptions["askVariable"] = async (variable) => {
    const { ask } = await import("./ask");
    const question = (): Promise<string | undefined> => ask(variable, invocation, controller);
    return progress === undefined ? question() : progress.hideDuring(question);
  };

  for (const signal of STOP_SIGNALS) host.once(signal, abort);
  try {
    return await walk(config, {
      ...options,
      hooks,
      signal: controller.signal,
      ...(mayAsk(invocation) && { askVariable }),
    });
  } finally {
    for (const signal of STOP_SIGNALS) host.off(signal, abort);
    progress?.stop();
    timings.lap("walk");
  }
}

function mayAsk({ flags, host }: Invocation): boolean {
  const declines = flags.has("no-input") || flags.has("unknown-vars") || flags.has("json");
  return !declines && flags.value("state") !== "-" && host.stderr.isTTY === true && host.stdin.isTTY === true;
}

async function planOptions(invocation: Invocation): Promise<PlanOptions> {
  const { flags } = invocation;
  return {
    ...buildOptions(flags),
    unknownVariables: flags.has("unknown-vars"),
    mock: flags.value("mock"),
    providers: flags.has("provider") ? (await import("../commands/provider-modules")).definedProviders(flags) : {},
    plugins: !flags.has("no-plugins"),
    pluginDirectories: flags.values("plugin-dir"),
    configurePlugins: flags.has("configure"),
    allowFetch: flags.has("allow-fetch"),
    parallelism: flags.integer("parallelism", 1),
    showValues: flags.has("show-values"),
    showSensitive: flags.has("show-sensitive"),
    state: await stateInput(invocation),
  };
}

async function stateInput({ flags, host }: Invocation): Promise<PlanOptions["state"]> {
  const path = flags.value("state");
  if (path !== "-") return path;
  const { text } = await import("node:stream/consumers");
  return { filename: "<stdin>", text: await text(host.stdin) };
}

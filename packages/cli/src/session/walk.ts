import { defaultLimits, type Config, type PlanOptions } from "@tfwalk/library/index";
import { UsageError } from "../arguments/usage-error";
import type { Invocation } from "../command";
import { bytesOf } from "../io/input";
import { buildOptions, loadConfig, loadOptions } from "./load";
import { Progress } from "./progress";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

/**
 * Loads the configuration and lets `walk` evaluate it, asking for variables, showing progress and handling Ctrl-C.
 * A signal only aborts the walk, so that it can close its providers. A second one ends the process.
 */
export async function runWalk<Result>(
  invocation: Invocation,
  walk: (config: Config, options: PlanOptions) => Promise<Result>,
): Promise<Result> {
  const { host, stderr, timings } = invocation;
  const controller = new AbortController();
  const abort = (): void => {
    controller.abort();
  };
  const progress = stderr.isTerminal ? new Progress(host.stderr) : undefined;
  const watching: PlanOptions["hooks"] = {
    ...progress?.nodeHooks(),
    beforeWalk({ steps }) {
      timings.lap("graph");
      progress?.start(steps);
    },
  };
  // The first hook to run loads immer.
  const hooks = progress === undefined && !invocation.flags.has("timings") ? undefined : watching;
  const askVariable: PlanOptions["askVariable"] = async (variable) => {
    const { ask } = await import("./ask");
    const question = (): Promise<string | undefined> => ask(variable, invocation, controller);
    return progress === undefined ? question() : progress.hideDuring(question);
  };

  for (const signal of STOP_SIGNALS) host.once(signal, abort);
  try {
    const options = await planOptions(invocation, controller.signal);
    return await walk(await loadConfig(invocation), {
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
  const declines =
    flags.has("no-input") ||
    flags.has("unknown-vars") ||
    flags.has("json") ||
    flags.value("format")?.endsWith("json") === true;
  return !declines && flags.value("state") !== "-" && host.stderr.isTTY === true && host.stdin.isTTY === true;
}

async function planOptions(invocation: Invocation, signal: AbortSignal): Promise<PlanOptions> {
  const { flags } = invocation;
  if (flags.has("destroy") && flags.has("replace")) throw new UsageError("Give --destroy or --replace, not both.");
  if (flags.has("plan") && flags.has("replace")) throw new UsageError("Give --plan or --replace, not both.");
  return {
    ...buildOptions(flags),
    unknownVariables: flags.has("unknown-vars"),
    mock: flags.value("mock"),
    providers: flags.has("provider") ? await (await import("./provider-modules")).definedProviders(flags) : {},
    askProviders: flags.has("ask-providers"),
    schemaFile: flags.value("schema"),
    replace: flags.values("replace"),
    destroy: flags.has("destroy"),
    refresh: !flags.has("no-refresh"),
    planFile: flags.value("plan"),
    plugins: !flags.has("no-plugins"),
    pluginDirectories: flags.values("plugin-dir"),
    configurePlugins: flags.has("configure"),
    allowFetch: flags.has("allow-fetch"),
    parallelism: flags.integer("parallelism", 1),
    showValues: flags.has("show-values"),
    showSensitive: flags.has("show-sensitive"),
    state: await stateInput(invocation, signal),
  };
}

export async function stateInput(invocation: Invocation, signal?: AbortSignal): Promise<PlanOptions["state"]> {
  const path = invocation.flags.value("state");
  if (path !== "-") return path;
  const { readSize = defaultLimits.readSize } = loadOptions(invocation).limits ?? {};
  const text = await bytesOf(invocation.host.stdin, readSize, signal);
  return text && { filename: "<stdin>", text };
}

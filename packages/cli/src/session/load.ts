import {
  defaultLimits,
  load,
  type BuildOptions,
  type Config,
  type FetchOptions,
  type LoadOptions,
  type RepositoryOptions,
} from "@tfwalk/library/index";
import type { Flag, Flags } from "../arguments/flags";
import { parseLimits } from "../arguments/limits";
import { UsageError } from "../arguments/usage-error";
import type { Invocation } from "../command";

export async function loadConfig(invocation: Invocation): Promise<Config> {
  const { directory, flags } = invocation;
  const choice = { deployment: flags.value("deployment"), upstream: flags.has("upstream") };
  const config = await load(directory, { ...loadOptions(invocation), ...choice });
  invocation.timings.lap("load");
  return config;
}

/** For a command that covers every deployment under a folder. */
export function repositoryOptions(invocation: Invocation): RepositoryOptions & FetchOptions {
  const { flags } = invocation;
  const single = (["target", "exclude", "deployment"] as const).find((name) => flags.has(name));
  if (single !== undefined)
    throw new UsageError(`--${single} is for one root module, so it does not go with --recursive.`);
  return { ...loadOptions(invocation), threads: flags.integer("threads", 1) };
}

export function loadOptions({ flags, host }: Invocation): Omit<RepositoryOptions, "threads"> & FetchOptions {
  return {
    inputs: flags.inOrder.flatMap(variableInput),
    env: host.env,
    workspace: flags.value("workspace"),
    confine: flags.value("confine"),
    ...(flags.has("fetch-modules") && { fetchModules: true }),
    limits: parseLimits(flags.values("limit"), defaultLimits),
  };
}

function variableInput({ name, value }: Flag): NonNullable<LoadOptions["inputs"]> {
  if (name === "var-file") return [{ file: value }];
  if (name !== "var") return [];
  // The message leaves the text out, since it may be a secret.
  if (!value.includes("=")) throw new UsageError("--var needs a name and a value: --var NAME=VALUE.");
  return [{ assignment: value }];
}

export function buildOptions(flags: Flags): BuildOptions {
  if (flags.has("target") && flags.has("exclude")) throw new UsageError("Give --target or --exclude, not both.");
  return { target: flags.values("target"), exclude: flags.values("exclude") };
}

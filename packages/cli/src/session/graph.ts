import {
  buildApplyGraph,
  buildGraph,
  type ApplyGraphResult,
  type GraphOptions,
  type GraphResult,
} from "@tfwalk/library/index";
import type { Flags } from "../arguments/flags";
import { UsageError } from "../arguments/usage-error";
import type { Invocation } from "../command";
import { buildOptions, loadConfig } from "./load";

const FOR_APPLY = ["replace", "destroy", "no-refresh", "plan"] as const;

/** Which graph a run is about. With none, it is that of the configuration alone. */
export function graphType(flags: Flags): string | undefined {
  const type = flags.value("type");
  const implying = FOR_APPLY.find((name) => flags.has(name));
  if (implying === undefined) return type;
  if (type === "plan") throw new UsageError(`--${implying} shapes the graph of an apply, so give --type apply.`);
  return "apply";
}

/** The options for a graph that needs no evaluation. */
export async function planGraphOptions(invocation: Invocation): Promise<GraphOptions> {
  const { flags } = invocation;
  const state = graphType(flags) === "plan" ? await (await import("./walk")).stateInput(invocation) : undefined;
  return { ...buildOptions(flags), state, schemaFile: flags.value("schema") };
}

/** The graph that the options choose, as a graphology graph. */
export async function chosenGraph(invocation: Invocation, reduce: boolean): Promise<GraphResult | ApplyGraphResult> {
  if (graphType(invocation.flags) === "apply") {
    const { runWalk } = await import("./walk");
    // A page is made to be passed around, so it never holds a secret.
    const isPage = invocation.flags.value("format") === "html";
    return runWalk(invocation, (config, options) =>
      buildApplyGraph(config, { ...options, reduce, ...(isPage && { showSensitive: false }) }),
    );
  }
  const options = await planGraphOptions(invocation);
  return buildGraph(await loadConfig(invocation), { ...options, reduce });
}

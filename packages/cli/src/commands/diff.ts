import { realpathSync } from "node:fs";
import { relative, sep } from "node:path";
import {
  diff,
  diffRoots,
  listGraph,
  load,
  type Config,
  type DiffResult,
  type PlanOptions,
} from "@tfwalk/library/index";
import { chooseFormat } from "../arguments/format";
import { UsageError } from "../arguments/usage-error";
import type { Command, Invocation } from "../command";
import { exitStatus, type Findings } from "../render/findings";
import { diffDocument, diffsDocument } from "../render/json/diff";
import type { Pieces } from "../render/json/document";
import { diffComment } from "../render/markdown/diff";
import { diffLines, titledDiffLines, type TitledDiff } from "../render/text/diff";
import { gapLines } from "../render/text/gaps";
import { sections } from "../render/text/layout";
import { gather, printDiagnostics } from "../session/findings";
import { loadConfig, loadOptions, repositoryOptions } from "../session/load";
import { stateInput } from "../session/walk";

interface Answer {
  readonly changed: boolean;
  readonly diffs: readonly TitledDiff[];
  /** Those that belong to no one of `diffs`. */
  readonly own: Findings;
  readonly document: (findings: Findings) => Pieces;
  readonly page?: (findings: Findings) => Promise<Iterable<string>>;
}

export const run: Command = async (invocation) => {
  const { flags, stdout, timings } = invocation;
  const format = chooseFormat(flags, ["text", "json", "markdown", "html"]);
  const unusable = (["target", "exclude", "upstream"] as const).find((name) => flags.has(name));
  if (unusable !== undefined)
    throw new UsageError(`diff compares whole root modules, each by itself, so it takes no --${unusable}.`);
  if (flags.has("since") === flags.has("against")) throw new UsageError("Give either --since or --against.");
  const isRecursive = flags.has("recursive");
  if (isRecursive && format === "html")
    throw new UsageError("--format html draws one root module, so it does not go with --recursive.");
  const { changed, diffs, own, document, page } = await (isRecursive ? ofRoots : ofRoot)(invocation);
  timings.lap("diff");

  const findings = gather(flags, own, ...diffs.map(({ result }) => result));
  const view = { full: flags.has("full"), showSensitive: flags.has("show-sensitive") };
  if (format === "json") {
    await stdout.write(document(findings));
  } else {
    const [only] = diffs;
    if (format === "markdown") await stdout.write([diffComment(diffs, own, view)]);
    else if (format === "html") await stdout.write((await page?.(findings)) ?? []);
    else if (!isRecursive && only !== undefined) await stdout.print(diffLines(only.result, view, only.folder));
    else await stdout.print(sections([titledDiffLines(diffs, changed, view), gapLines(own.gaps, view.full)]));
    await printDiagnostics(invocation, findings);
  }
  return exitStatus(findings) || (changed && flags.has("detailed-exitcode") ? 2 : 0);
};

async function ofRoot(invocation: Invocation): Promise<Answer> {
  const { flags } = invocation;
  const since = flags.value("since");
  const config = await loadConfig(invocation);
  const options = {
    ...(await providerOptions(invocation)),
    mock: flags.value("mock"),
    state: await stateInput(invocation),
    schemaFile: flags.value("schema"),
    askProviders: flags.has("ask-providers"),
  };
  const result: DiffResult = await diff(
    config,
    since === undefined ? { ...options, against: await otherConfig(invocation) } : { ...options, since },
  );
  // A unit's or a deployment's module is not the folder that was named.
  const folder =
    result.changed && exitStatus(result) === 0
      ? relative(realpathSync(invocation.directory), config.directory).replaceAll(sep, "/")
      : "";
  const diffs = [{ title: flags.value("deployment") ?? invocation.directory, folder, result }];
  return {
    changed: result.changed,
    diffs,
    own: { diagnostics: [], gaps: [] },
    document: (findings) => diffDocument(result, findings),
    page: (findings) => pageOf(invocation, config, result, findings),
  };
}

/** A revision that does not plan gives no page, which would seem to say that nothing changes. */
async function pageOf(
  { directory, flags }: Invocation,
  config: Config,
  result: DiffResult,
  findings: Findings,
): Promise<Iterable<string>> {
  if (exitStatus(result) !== 0) return [];
  const [{ render }, { diffInput }] = await Promise.all([
    import("../render/graph/html"),
    import("../render/graph/html/diff-input"),
  ]);
  const later = listGraph(config, { schemaFile: flags.value("schema") });
  const { graph, page } = diffInput(directory, later, result, flags.has("show-values"));
  return render(graph, findings, { allEdges: false, page });
}

function otherConfig(invocation: Invocation): Promise<Config> {
  const { flags, directory } = invocation;
  const against = flags.value("against") ?? "";
  const options = loadOptions(invocation);
  return flags.has("deployment") ? load(directory, { ...options, deployment: against }) : load(against, options);
}

async function ofRoots(invocation: Invocation): Promise<Answer> {
  const { flags, directory } = invocation;
  const single = (["against", "state", "mock", "schema", "ask-providers"] as const).find((name) => flags.has(name));
  if (single !== undefined)
    throw new UsageError(`--${single} is for one root module, so it does not go with --recursive.`);
  const options = {
    ...repositoryOptions(invocation),
    ...(await providerOptions(invocation)),
    since: flags.value("since") ?? "",
  };
  const result = await diffRoots(directory, options);
  const diffs = result.deployments.map((each) => ({
    title: each.variableFile === undefined ? each.name : `${each.name} with ${each.variableFile}`,
    folder: each.directory,
    result: each,
  }));
  return { changed: result.changed, diffs, own: result, document: (findings) => diffsDocument(result, findings) };
}

async function providerOptions({
  flags,
}: Invocation): Promise<
  Pick<
    PlanOptions,
    "providers" | "plugins" | "pluginDirectories" | "configurePlugins" | "allowFetch" | "parallelism" | "showSensitive"
  >
> {
  return {
    providers: flags.has("provider") ? await (await import("../session/provider-modules")).definedProviders(flags) : {},
    plugins: !flags.has("no-plugins"),
    pluginDirectories: flags.values("plugin-dir"),
    configurePlugins: flags.has("configure"),
    allowFetch: flags.has("allow-fetch"),
    parallelism: flags.integer("parallelism", 1),
    // A page is made to be passed around, so it never holds a secret.
    showSensitive: flags.has("show-sensitive") && flags.value("format") !== "html",
  };
}

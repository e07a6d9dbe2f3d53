import { resolve } from "node:path";
import { buildGraph, type Config, type Diagnostic, type Gap } from "@tfwalk/library/index";
import { edgesOf } from "@tfwalk/library/testing";
import { UsageError } from "../arguments/usage-error";
import type { Command, Invocation } from "../command";
import { abridged, count } from "../render/text/layout";
import { differenceLines } from "../render/text/snapshot";
import { exitStatus, type Findings } from "../render/findings";
import { gather, printDiagnostics } from "../session/findings";
import { buildOptions, loadConfig } from "../session/load";
import { readSnapshot, writeSnapshot } from "../snapshot/file";
import { OPAQUE_ENTRY, SNAPSHOT_FILE, type Saved } from "../snapshot/format";

export const run: Command = async (invocation) => {
  const { flags, timings } = invocation;
  const options = buildOptions(flags);
  const loaded = await loadConfig(invocation);
  const saved: Saved = loaded.filenames.length > 0 ? readSnapshot(loaded.directory) : { kind: "missing" };
  const allowsOpaque = flags.has("allow-opaque") || (saved.kind === "entries" && saved.entries.includes(OPAQUE_ENTRY));
  if (allowsOpaque && flags.has("fetch-modules"))
    throw new UsageError(
      "This snapshot leaves out the inside of remote modules, so it does not go with --fetch-modules.",
    );

  const built = buildGraph(allowsOpaque ? await withNothingInstalled(loaded, invocation) : loaded, options);
  timings.lap("graph");
  const opaque = built.gaps.filter(({ kind }) => kind === "opaque-module");
  const diagnostics = built.diagnostics.filter(({ code }) => code !== "module-not-installed");
  if (opaque.length > 0 && !allowsOpaque) diagnostics.push(opaqueRefusal(opaque));

  let findings: Findings = gather(flags, { diagnostics, gaps: built.gaps });
  if (exitStatus(findings) === 0) {
    const edges = built.graph.size === 0 ? [] : edgesOf(built.graph);
    const entries = opaque.length > 0 ? [OPAQUE_ENTRY, ...edges] : edges;
    const outcome = flags.has("update")
      ? await update(invocation, loaded.directory, saved, entries)
      : await check(invocation, saved, entries);
    findings = { ...findings, diagnostics: [...findings.diagnostics, ...outcome] };
  }
  await printDiagnostics(invocation, findings);
  return exitStatus(findings);
};

/** As in a fresh clone, so that it makes no difference whether `init` has run. */
function withNothingInstalled(config: Config, { host }: Invocation): Promise<Config> {
  const dataDirectory = resolve(config.directory, (host.env.TF_DATA_DIR ?? "") || ".terraform");
  return config.withFiles({ [resolve(dataDirectory, "modules", "modules.json")]: null });
}

async function check({ stdout }: Invocation, saved: Saved, entries: readonly string[]): Promise<Diagnostic[]> {
  if (saved.kind === "missing") {
    return [
      failure(
        "no-snapshot",
        "No snapshot",
        `The folder has no ${SNAPSHOT_FILE}. Write one with --update, and commit it.`,
      ),
    ];
  }
  if (saved.kind !== "entries") return [saved.diagnostic];
  const difference = differenceLines(saved.entries, entries);
  await stdout.print(difference.length > 0 ? difference : [`${SNAPSHOT_FILE} matches: ${edgeCount(entries)}.`]);
  if (difference.length === 0) return [];
  const detail = `Lines with - are only in ${SNAPSHOT_FILE}, and lines with + are new. If that is meant, give --update.`;
  return [failure("snapshot-differs", "The edges differ from the snapshot", detail)];
}

async function update(
  { stdout }: Invocation,
  directory: string,
  saved: Saved,
  entries: readonly string[],
): Promise<Diagnostic[]> {
  if (saved.kind === "unusable") return [saved.diagnostic];
  const difference = saved.kind === "entries" ? differenceLines(saved.entries, entries) : undefined;
  if (difference?.length === 0) {
    await stdout.print([`${SNAPSHOT_FILE} is up to date: ${edgeCount(entries)}.`]);
    return [];
  }
  const failures = writeSnapshot(directory, entries);
  if (failures.length === 0)
    await stdout.print([...(difference ?? []), `Wrote ${SNAPSHOT_FILE}: ${edgeCount(entries)}.`]);
  return failures;
}

function edgeCount(entries: readonly string[]): string {
  return count(entries.filter((entry) => entry !== OPAQUE_ENTRY).length, "edge");
}

function opaqueRefusal(gaps: readonly Gap[]): Diagnostic {
  const names = gaps.map(({ subject }) => subject);
  const detail =
    `The files of ${abridged(names, 3)} are not installed, so this snapshot would differ from one taken after init. ` +
    "Run tofu get first, or give --allow-opaque to leave out the inside of every remote module.";
  return { ...failure("module-not-installed", "Module not installed", detail), range: gaps[0]?.range };
}

function failure(code: string, summary: string, detail: string): Diagnostic {
  return { severity: "error", code, summary, detail };
}

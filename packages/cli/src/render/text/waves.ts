import type { Step } from "@tfwalk/library/index";
import { styled, type Line, type Span } from "../../io/line";
import { labelOf } from "../drawing";
import { count, groupBy, heading, tally } from "./layout";

/** Kinds that come by the hundred and say little, with the most of them that one wave lists by name. */
const QUIET_KINDS = new Set(["variable", "local", "output"]);
const QUIET_SHOWN = 4;
const OTHERS_SHOWN = 12;
/** A walk of no more steps than this is not folded. */
const ALL_NAMED = 80;
const WAVES_AT_EACH_END = 30;

type Wave = readonly [number, readonly Step[]];

export function* waveLines(steps: readonly Step[], full: boolean): Iterable<Line> {
  const lastWave = steps.at(-1)?.wave;
  if (lastWave === undefined) return;
  const unfinished = steps.filter(({ status }) => status !== "done");
  const outcome = unfinished.length > 0 ? ` (${tally(unfinished, ({ status }) => status)})` : "";
  yield heading("Walk order", `${count(steps.length, "step")} in ${count(lastWave, "wave")}${outcome}`);

  const listed = full ? steps : steps.filter(({ bookkeeping, status }) => !bookkeeping || status === "failed");
  const waves: Wave[] = [...groupBy(listed, ({ wave }) => wave)];
  const width = String(lastWave).length + 2;
  const folded = full || waves.length < 3 * WAVES_AT_EACH_END ? [] : waves.slice(WAVES_AT_EACH_END, -WAVES_AT_EACH_END);
  const entriesOf = full ? inFull : listed.length <= ALL_NAMED ? byName : inBrief;
  const rows = (some: readonly Wave[]): Line[] => some.flatMap((wave) => oneWave(wave, width, entriesOf));

  if (folded.length === 0) {
    yield* rows(waves);
  } else {
    yield* rows(waves.slice(0, WAVES_AT_EACH_END));
    yield [styled("dim", `${"…".padStart(width)}  ${folded.length} more waves`)];
    yield* rows(waves.slice(-WAVES_AT_EACH_END));
  }
  if (listed.length < steps.length) {
    const hidden = count(steps.length - listed.length, "step that only keeps", "steps that only keep");
    yield [styled("dim", `  Not shown: ${hidden} order. --full lists every step.`)];
  }
}

function oneWave([wave, steps]: Wave, width: number, entriesOf: (steps: readonly Step[]) => Span[][]): Line[] {
  return entriesOf(steps).map((entry, at) => [
    styled("dim", (at === 0 ? String(wave) : "").padStart(width)),
    "  ",
    ...entry,
  ]);
}

function inFull(steps: readonly Step[]): Span[][] {
  return steps.map((step) => [step.id, statusOf(step)]);
}

function byName(steps: readonly Step[]): Span[][] {
  return steps.map((step) => [labelOf(step.id), statusOf(step)]);
}

/** Providers, modules and resources come first, by name. Then one line counts the quiet steps. */
function inBrief(steps: readonly Step[]): Span[][] {
  const isQuiet = ({ kind, status }: Step): boolean => QUIET_KINDS.has(kind) && status !== "failed";
  const others = groupBy(
    steps.filter((step) => !isQuiet(step)),
    ({ kind, status }) => `${kind} ${status}`,
  );
  const quiet = groupBy(steps.filter(isQuiet), ({ status }) => status);
  return [
    ...[...others.values()].flatMap((run) =>
      run.length <= OTHERS_SHOWN + 1
        ? byName(run)
        : [...byName(run.slice(0, OTHERS_SHOWN)), ...counted(run.slice(OTHERS_SHOWN), "more ")],
    ),
    ...[...quiet.values()].flatMap((run) => (run.length <= QUIET_SHOWN ? byName(run) : counted(run, ""))),
  ];
}

/** One entry for steps that share a status. */
function counted(run: readonly Step[], qualifier: string): Span[][] {
  const kinds = groupBy(run, ({ kind }) => (kind === "data" ? "data source" : kind));
  const amounts = Array.from(kinds, ([noun, alike]) => count(alike.length, qualifier + noun));
  const modules = [...new Set(run.map(({ module }) => module || "the root module"))];
  const where = modules.length === 1 ? modules.join() : count(modules.length, "module");
  return run.slice(0, 1).map((first) => [styled("dim", `${amounts.join(", ")} in ${where}`), statusOf(first)]);
}

function statusOf({ status }: Step): Span {
  return status === "done" ? "" : styled(status === "failed" ? "red" : "yellow", `  (${status})`);
}

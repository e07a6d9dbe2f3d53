import type { Step } from "@tfwalk/library/index";
import { styled, type Line, type Span } from "../../io/line";
import { labelOf } from "../graph/drawing";
import { abridged, count, groupBy, heading, tally } from "./layout";

/** Kinds that come by the hundred and say little, with the most of each that one wave lists by name. */
const QUIET_KINDS = new Set(["variable", "local", "output"]);
const QUIET_SHOWN = 4;
const OTHERS_SHOWN = 12;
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
  const rows = (some: readonly Wave[]): Line[] => some.flatMap((wave) => oneWave(wave, width, full));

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

function oneWave([wave, steps]: Wave, width: number, full: boolean): Line[] {
  const entries = full
    ? steps.map((step) => [step.id, statusOf(step)])
    : [...groupBy(steps, ({ kind, status }) => `${kind} ${status}`).values()].flatMap(foldRun);
  return entries.map((entry, at) => [styled("dim", (at === 0 ? String(wave) : "").padStart(width)), "  ", ...entry]);
}

/** The entries for the steps of one wave that share a kind and a status. */
function foldRun(run: readonly [Step, ...Step[]]): Span[][] {
  const [first] = run;
  const isQuiet = QUIET_KINDS.has(first.kind) && first.status !== "failed";
  const named = (step: Step): Span[] => [labelOf(step.id), statusOf(step)];
  if (run.length <= (isQuiet ? QUIET_SHOWN : OTHERS_SHOWN + 1)) return run.map(named);

  const folded = isQuiet ? run : run.slice(OTHERS_SHOWN);
  const noun = first.kind === "data" ? "data source" : first.kind;
  const modules = [...new Set(folded.map(({ module }) => module || "the root module"))];
  const summary = `${count(folded.length, isQuiet ? noun : `more ${noun}`)} in ${abridged(modules, 2)}`;
  return [...run.slice(0, -folded.length).map(named), [styled("dim", summary), statusOf(first)]];
}

function statusOf({ status }: Step): Span {
  return status === "done" ? "" : styled(status === "failed" ? "red" : "yellow", `  (${status})`);
}

import type { Config } from "@tfwalk/core/config/model";
import { describeOrigin } from "@tfwalk/core/evaluation/unknowns";
import type { Source } from "@tfwalk/core/explain/source";
import { readSource } from "@tfwalk/core/files/source";
import { openFileInput } from "@tfwalk/core/state/file-input";
import { error, hasErrors, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { compareText } from "@tfwalk/hcl/values/text";
import type { PlanOptions } from "../options";
import { BaseFile, type MockStub, type Unmockable } from "./mock-text";
import { FORMS, placeholder, usualValue, type Read } from "./placeholders";
import { runTrial, type Trial } from "./trial";

export interface MocksResult {
  /** A mock file: the one that was given, if any, with the stubs added. Empty after an error. */
  readonly text: string;
  /** The most blocking first. */
  readonly stubs: readonly MockStub[];
  readonly unmockable: readonly Unmockable[];
  readonly diagnostics: readonly Diagnostic[];
  /** Those of a plan with `text` as its mock file. */
  readonly gaps: readonly Gap[];
}

interface Draft extends Omit<MockStub, "blocks" | "value"> {
  readonly blocks: Set<string>;
  readonly reads: Read[];
  /** A value to try before those that only have the right form. */
  readonly usual: string | undefined;
  value: string | undefined;
}

/** Each round finds what blocks instances inside the modules that the round before has opened. */
const MOST_ROUNDS = 10;
/** Each is a walk. Past this many, a stub whose value is not yet proved is left for the user to fill in. */
const MOST_TRIALS = 100;
const FILENAME = "<stubs>";

/** Writes a stub for each attribute that blocks instances, and walks with them to prove that the file works. */
export async function suggestMocks(config: Config, options: PlanOptions): Promise<MocksResult> {
  const failed = (diagnostics: readonly Diagnostic[]): MocksResult => ({
    text: "",
    stubs: [],
    unmockable: [],
    diagnostics,
    gaps: config.gaps,
  });
  const text = givenText(config, options);
  if (typeof text !== "string") return failed([...config.diagnostics, text]);
  const { askVariable } = options;
  const settings = { ...options, askVariable: askVariable && askingOnce(askVariable) };
  // The file may be a pipe, which can be read only once.
  const filename = typeof options.mock === "object" ? options.mock.filename : options.mock;
  const first = await runTrial(config, { ...settings, mock: filename === undefined ? undefined : { filename, text } });
  if (hasErrors(first.diagnostics)) return failed(first.diagnostics);
  const refusal = whyNotRepeated(text, options);
  if (refusal !== undefined) return failed([refusal]);

  const search = new StubSearch(new BaseFile(text, config), (mock) =>
    runTrial(config, { ...settings, hooks: undefined, mock: { filename: FILENAME, text: mock } }),
  );
  const result = await search.from(first);
  return options.signal?.aborted === true ? failed((await runTrial(config, settings)).diagnostics) : result;
}

class StubSearch {
  readonly #base: BaseFile;
  readonly #try: (mock: string) => Promise<Trial>;
  readonly #drafts = new Map<string, Draft>();
  #trials = 0;

  constructor(base: BaseFile, attempt: (mock: string) => Promise<Trial>) {
    this.#base = base;
    this.#try = attempt;
  }

  async from(first: Trial): Promise<MocksResult> {
    let last = first;
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const added = this.#addDrafts(last);
      if (added.length === 0) break;
      last = (await this.#fillIn(added)) ?? last;
    }
    const [stubs, unmockable] = [this.#stubs(), this.#unmockable(last)];
    const text = this.#base.withStubs(stubs, unmockable);
    // The file itself says what each deferral waits for.
    const diagnostics = first.diagnostics.filter(({ code }) => code !== "instances-deferred");
    return { text, stubs, unmockable, diagnostics, gaps: last.gaps };
  }

  #addDrafts({ blocked, reads }: Trial): Draft[] {
    const added = new Map<string, Draft>();
    for (const { address, sources } of blocked) {
      for (const source of sources) {
        const key = keyOf(source);
        const draft = this.#drafts.get(key) ?? this.#newDraft(source);
        if (draft === undefined) continue;
        if (!this.#drafts.has(key)) added.set(key, draft);
        this.#drafts.set(key, draft);
        draft.blocks.add(address);
      }
    }
    for (const source of new Set([...blocked.flatMap(({ sources }) => sources), ...reads]))
      added.get(keyOf(source))?.reads.push({ path: source.mockable?.path.slice(1) ?? [], type: source.value.type });
    return [...added.values()];
  }

  #newDraft({ mockable, kind, value }: Source): Draft | undefined {
    const attribute = mockable?.path[0];
    if (mockable === undefined || typeof attribute !== "string") return undefined;
    const { target } = mockable;
    // One block gives all the values, so a new one would hide those of the user's own.
    const isOurs = [...this.#drafts.values()].some((draft) => draft.target === target);
    if (value.origin?.reason === "is not in the mock" && !isOurs && !this.#base.canExtend(target)) return undefined;
    const block = kind === "module" ? "override_module" : kind === "data" ? "override_data" : "override_resource";
    const usual = usualValue(target.split(".").at(-2) ?? "", attribute, mockable.instance);
    return { target, block, attribute, usual, value: undefined, blocks: new Set(), reads: [] };
  }

  /** Gives each draft the first value with which the walk has no error. The result is the last such walk. */
  async #fillIn(drafts: readonly Draft[]): Promise<Trial | undefined> {
    const candidates = new Map(drafts.map((draft) => [draft, candidatesFor(draft)]));
    for (const [draft, [value]] of candidates) draft.value = value;
    let proved = await this.#prove();
    if (proved !== undefined) return proved;
    for (const draft of drafts) draft.value = undefined;
    for (const [draft, values] of candidates) {
      for (const value of values) {
        draft.value = value;
        const trial = await this.#prove();
        proved = trial ?? proved;
        if (trial !== undefined) break;
        draft.value = undefined;
      }
    }
    return proved;
  }

  async #prove(): Promise<Trial | undefined> {
    if (++this.#trials > MOST_TRIALS) return undefined;
    const trial = await this.#try(this.#base.withStubs(this.#stubs()));
    return hasErrors(trial.diagnostics) ? undefined : trial;
  }

  #stubs(): MockStub[] {
    return Array.from(this.#drafts.values(), ({ target, block, attribute, value, blocks }) => ({
      target,
      block,
      attribute,
      value,
      blocks: [...blocks],
    })).sort(
      (left, right) =>
        right.blocks.length - left.blocks.length ||
        compareText(left.target, right.target) ||
        compareText(left.attribute, right.attribute),
    );
  }

  /** What still blocks instances, other than a stub that waits for the user's value. */
  #unmockable({ blocked }: Trial): Unmockable[] {
    const byCause = new Map<string, Set<string>>();
    for (const { address, sources, cause } of blocked) {
      const isAwaited = (source: Source): boolean => {
        const draft = this.#drafts.get(keyOf(source));
        return draft !== undefined && draft.value === undefined;
      };
      const causes =
        sources.length === 0
          ? [cause]
          : sources.filter((source) => !isAwaited(source)).map(({ value }) => describeOrigin(value.origin));
      for (const each of causes) byCause.set(each, (byCause.get(each) ?? new Set<string>()).add(address));
    }
    return Array.from(byCause, ([cause, blocks]) => ({ cause, blocks: [...blocks] })).sort(
      (left, right) => right.blocks.length - left.blocks.length,
    );
  }
}

function keyOf({ mockable }: Source): string {
  return JSON.stringify([mockable?.target, mockable?.path[0]]);
}

function candidatesFor({ attribute, reads, usual }: Draft): string[] {
  return [
    ...new Set([...(usual === undefined ? [] : [usual]), ...FORMS.map((form) => placeholder(attribute, reads, form))]),
  ];
}

function givenText(config: Config, { mock }: PlanOptions): string | Diagnostic {
  const { mockFile } = config.preset;
  if (mock === undefined && mockFile === undefined) return "";
  const file = mock === undefined ? readSource(config, mockFile ?? "") : openFileInput(config, mock, "fileSize");
  return file instanceof SourceFile ? file.text : file;
}

function whyNotRepeated(text: string, { showSensitive }: PlanOptions): Diagnostic | undefined {
  if (/^\s*\{/.test(text))
    return error(
      "Mock file cannot be extended",
      "Stubs are written in HCL's native syntax, and the given mock file is in JSON. Leave it out, and copy the stubs that it lacks.",
    );
  if (showSensitive !== true && /\bsensitive\s*\(/.test(text))
    return error(
      "Mock file holds sensitive values",
      "The result repeats the given mock file, so it is made only where sensitive values may be shown.",
    );
  return undefined;
}

function askingOnce(ask: NonNullable<PlanOptions["askVariable"]>): NonNullable<PlanOptions["askVariable"]> {
  const answers = new Map<string, Promise<string | undefined>>();
  return (question) => {
    const answer = answers.get(question.name) ?? ask(question);
    answers.set(question.name, answer);
    return answer;
  };
}

import { appendTo } from "@tfwalk/core/lists";
import type {
  CallOptions,
  CallResult,
  ProviderContext,
  ProviderFunction,
  ProviderParameter,
  ProviderProblem,
} from "@tfwalk/core/providers/provider";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import type { Numeric } from "@tfwalk/hcl/values/number";
import { nullValue, tupleValue, type Value } from "@tfwalk/hcl/values/value";
import { NotFetched, type LibraryFile } from "../fetch/library-file";
import { readLibrary } from "../fetch/read-library";
import type { FetchOptions } from "../fetch/remote";
import { ScriptLog } from "../sandbox/log";
import { refusalProblem, resultOf } from "../sandbox/outcome";
import { floatConverter } from "../sandbox/warnings";
import { fromScriptJson, toScriptJson } from "./convert";
import type { JavaScriptRuntime, LoadedLibrary, Registration } from "./runtime";
import type { Signature } from "./signature";

/** A function whose optional arguments may also be left out in the middle, as the data source can by name. */
export interface LibraryFunction extends ProviderFunction {
  readonly optional: readonly ProviderParameter[];
  call(args: readonly (Value | undefined)[], options?: CallOptions): CallResult | Promise<CallResult>;
}

/** The libraries of one provider configuration, and the functions that they offer. A later name wins, with a warning. */
export class Libraries {
  readonly functions = new Map<string, LibraryFunction>();
  readonly #context: ProviderContext;
  readonly #allowBuild: boolean;
  readonly #toFloat: (number: Numeric) => number;
  readonly #log = new ScriptLog();
  /** The file that last gave each offered function, and each global of the scripts. */
  readonly #owners = { function: new Map<string, string>(), global: new Map<string, string>() };
  #runtime: JavaScriptRuntime | undefined;
  /** The first warning about a library that was not fetched, and the first about anything else. */
  #unfetched: ProviderProblem | undefined;
  #broken: ProviderProblem | undefined;

  constructor(context: ProviderContext, allowBuild: boolean) {
    this.#context = context;
    this.#allowBuild = allowBuild;
    this.#toFloat = floatConverter(context);
  }

  /** Loads sources in order, up to the first refusal. Any other failure is a warning. */
  async load(sources: readonly string[], options: FetchOptions): Promise<ProviderProblem[]> {
    const problems: ProviderProblem[] = [];
    for (const source of sources) {
      try {
        for (const file of await readLibrary(source, this.#context, options)) {
          await (/\.(go|wasm)$/i.test(file.name) ? this.#loadGo(file, problems) : this.#loadScript(file, problems));
        }
      } catch (error) {
        if (error instanceof Refusal) return [...problems, refusalProblem(error)];
        problems.push(this.#noteFailure(error, "Function library did not load"));
      }
    }
    return problems;
  }

  /** Why `name` may be missing, if anything went wrong with a library. */
  explainMissing(name: string): ProviderProblem | undefined {
    if (this.#unfetched !== undefined) {
      const detail = `The function "${name}" may be in a library that was not fetched. ${this.#unfetched.detail}`;
      return { ...this.#unfetched, severity: "error", detail, uncatchable: true };
    }
    if (this.#broken === undefined) return undefined;
    const hint = didYouMean(name, this.functions.keys());
    const detail = `No function "${name}" was loaded.${hint} This may be why: ${this.#broken.detail}`;
    return { severity: "error", summary: "Function not found in provider", detail, uncatchable: true };
  }

  async #loadGo(file: LibraryFile, problems: ProviderProblem[]): Promise<void> {
    const { loadGoLibrary } = await import("../go/library");
    const library = await loadGoLibrary(file, this.#context, { allowBuild: this.#allowBuild, log: this.#log });
    problems.push(...library.problems, ...this.#claim("function", [...library.functions.keys()], file));
    this.#broken ??= library.problems.find(({ code }) => code === "function-cannot-be-offered");
    for (const [name, fn] of library.functions) this.functions.set(name, { ...fn, optional: [] });
  }

  async #loadScript(file: LibraryFile, problems: ProviderProblem[]): Promise<void> {
    const [{ JavaScriptRuntime }, { signatureOf }] = await Promise.all([import("./runtime"), import("./signature")]);
    const runtime = (this.#runtime ??= await JavaScriptRuntime.start(this.#context.limits, this.#log));
    let loaded: LoadedLibrary;
    try {
      loaded = runtime.load(file);
    } finally {
      this.#log.flush();
    }
    const names = loaded.registrations.map(({ name }) => name);
    const globals = loaded.globals.filter((name) => !(names.includes(name) && this.functions.has(name)));
    problems.push(...this.#claim("global", globals, file), ...this.#claim("function", names, file));
    for (const registration of loaded.registrations) {
      const place = `${file.name}: ${registration.name}: `;
      this.functions.delete(registration.name);
      try {
        const signature = signatureOf(registration);
        this.functions.set(registration.name, this.#functionOf(registration, signature, runtime));
        if (signature.notOptional === undefined) continue;
        problems.push({
          severity: "warning",
          summary: "Parameter cannot be optional",
          detail: `${place}${signature.notOptional}.`,
        });
      } catch (error) {
        problems.push(this.#noteFailure(error, "Function cannot be offered", place));
      }
    }
  }

  /** Notes who gives these names now, and warns of those that another file gave before. */
  #claim(kind: "function" | "global", names: readonly string[], { name: file }: LibraryFile): ProviderProblem[] {
    const owners = this.#owners[kind];
    const taken = new Map<string, string[]>();
    for (const name of new Set(names)) {
      const earlier = owners.get(name);
      if (earlier !== undefined && earlier !== file) appendTo(taken, earlier, name);
      owners.set(name, file);
    }
    return Array.from(taken, ([earlier, clashing]) => ({
      severity: "warning",
      summary: "Libraries share a name",
      detail:
        `${earlier} and ${file} both ${kind === "function" ? "offer" : "declare the global"} ${clashing.join(", ")}, and ${file} wins. ` +
        "Rename one, or give each library a provider block with an alias.",
    }));
  }

  #functionOf(registration: Registration, signature: Signature, runtime: JavaScriptRuntime): LibraryFunction {
    const { parameters, optional, returns } = signature;
    const most = optional.length === 0 ? Infinity : parameters.length + optional.length;
    const run = (args: readonly (Value | undefined)[]): Value => {
      if (args.length > most) throw new ValueError(`the function takes at most ${most} arguments`, most);
      const json = toScriptJson(tupleValue(args.map((arg) => arg ?? nullValue())), this.#toFloat);
      const omitted = args.flatMap((arg, index) => (arg === undefined ? [index] : []));
      return fromScriptJson(runtime.call(registration.index, json, omitted), returns, this.#context.limits);
    };
    return {
      ...signature,
      call: (args, options) => {
        const result = resultOf(() => run(args));
        this.#log.flush(options);
        return result;
      },
    };
  }

  #noteFailure(error: unknown, summary: string, place = ""): ProviderProblem {
    if (!(error instanceof ValueError)) throw error;
    const problem: ProviderProblem = { severity: "warning", summary, detail: place + error.message };
    if (error instanceof NotFetched) {
      const unfetched = { ...problem, summary: "Function library not fetched" };
      this.#unfetched ??= unfetched;
      return unfetched;
    }
    this.#broken ??= problem;
    return problem;
  }
}

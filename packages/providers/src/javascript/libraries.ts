import type { ProviderContext, ProviderFunction, ProviderProblem } from "@tfwalk/core/providers/provider";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import type { Numeric } from "@tfwalk/hcl/values/number";
import { tupleValue } from "@tfwalk/hcl/values/value";
import { NotFetched, type LibraryFile } from "../fetch/library-file";
import { readLibrary } from "../fetch/read-library";
import type { FetchOptions } from "../fetch/remote";
import { refusalProblem, resultOf } from "../sandbox/outcome";
import { floatConverter } from "../sandbox/warnings";
import { fromScriptJson, toScriptJson } from "./convert";
import type { JavaScriptRuntime, Registration } from "./runtime";
import type { Signature } from "./signature";

/** The libraries of one provider configuration, and the functions that they offer. A later name wins. */
export class Libraries {
  readonly functions = new Map<string, ProviderFunction>();
  readonly #context: ProviderContext;
  readonly #toFloat: (number: Numeric) => number;
  #runtime: JavaScriptRuntime | undefined;
  /** The first warning about a library that was not fetched, and the first about anything else. */
  #unfetched: ProviderProblem | undefined;
  #broken: ProviderProblem | undefined;

  constructor(context: ProviderContext) {
    this.#context = context;
    this.#toFloat = floatConverter(context);
  }

  /** Loads sources in order, up to the first refusal. Any other failure is a warning. */
  async load(sources: readonly string[], options: FetchOptions): Promise<ProviderProblem[]> {
    const problems: ProviderProblem[] = [];
    for (const source of sources) {
      try {
        for (const file of await readLibrary(source, this.#context, options)) await this.#loadFile(file, problems);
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

  async #loadFile(file: LibraryFile, problems: ProviderProblem[]): Promise<void> {
    const [{ JavaScriptRuntime }, { signatureOf }] = await Promise.all([import("./runtime"), import("./signature")]);
    this.#runtime ??= await JavaScriptRuntime.start(this.#context.limits);
    for (const registration of this.#runtime.load(file)) {
      this.functions.delete(registration.name);
      try {
        this.functions.set(registration.name, this.#functionOf(registration, signatureOf(registration), this.#runtime));
      } catch (error) {
        problems.push(this.#noteFailure(error, "Function cannot be offered", `${file.name}: ${registration.name}: `));
      }
    }
  }

  #functionOf(registration: Registration, signature: Signature, runtime: JavaScriptRuntime): ProviderFunction {
    return {
      ...signature,
      call: (args) =>
        resultOf(() => {
          const result = runtime.call(registration.index, toScriptJson(tupleValue(args), this.#toFloat));
          return fromScriptJson(result, signature.returns, this.#context.limits);
        }),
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
